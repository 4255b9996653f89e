package io.blindsum.cli.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigUtil;
import io.blindsum.cli.ConfigOptions;
import io.blindsum.cli.internal.Passphrases;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.policy.Policy;
import io.blindsum.policy.PolicyBuilder;
import io.blindsum.policy.PolicyFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum keygen}: creates a keyring, and a config if there is none. */
@Command(
    name = "keygen",
    description = {
      "Create the keyring that the config names, and the config if there is none.",
      "The passphrase comes from BLINDSUM_PASSPHRASE, the config's passphrase-file or a prompt."
          + " A key service needs none. An existing keyring is never overwritten."
    },
    footer = {"%nExample:", "  blindsum keygen --config payroll/blindsum.conf"})
public final class KeygenCommand extends AbstractCommand {
  @Mixin private ConfigOptions config = new ConfigOptions();

  @Option(
      names = "--passphrase-file",
      paramLabel = "FILE",
      description = "A file with the passphrase, to be named in the new config.")
  private @Nullable Path passphraseFile;

  @Option(
      names = "--key-wrapper",
      paramLabel = "URI",
      description =
          "What seals the keyring, to be named in the new config: " + RewrapCommand.URI_FORMS + ".")
  private @Nullable String keyWrapper;

  @Override
  protected void run() throws IOException {
    if (Files.exists(config.configFile())) {
      completeConfig();
    } else {
      createConfig();
    }
    streams.out().flush();
    streams
        .err()
        .println(
            config.policy().keyWrapperUri().isPresent()
                ? "warning: A lost keyring or master key is lost data. Back up the keyring apart"
                    + " from the database, and guard the master key against deletion."
                : "warning: A lost keyring or passphrase is lost data. Back up both, apart from the"
                    + " database.");
  }

  private void completeConfig() {
    if (passphraseFile != null) {
      throw streams.usageError(config.configFile() + " exists: set passphrase-file in it instead.");
    }
    if (keyWrapper != null) {
      throw streams.usageError(config.configFile() + " exists: set key-wrapper in it instead.");
    }
    Policy policy = config.policy();
    Path file = config.keyringFile();
    requireNoKeyring(file);
    if (policy.keyringId().isPresent()) {
      throw new BlindsumException(
          "%s belongs to keyring %s, whose data a new keyring cannot read. Restore %s, or remove keyring-id to start afresh."
              .formatted(config.configFile(), policy.keyringId().get(), file));
    }
    Keyring keyring = createKeyring(file, Passphrases.chosen(policy, streams.ownsProcess()));
    try {
      PolicyFile.addKeyringId(config.configFile(), keyring.id());
    } catch (BlindsumException e) {
      // The id is optional, and a deployed config is often read-only.
      streams.err().println("warning: keyring-id was not added to the config. " + e.getMessage());
    }
  }

  private void createConfig() throws IOException {
    Path file = config.configFile();
    Path keyringFile = file.resolveSibling("blindsum.keys");
    PolicyBuilder policy = Policy.builder();
    String lines = "";
    if (passphraseFile != null) {
      policy.withPassphraseFile(passphraseFile);
      lines += setting("passphrase-file", passphraseFile.toAbsolutePath().normalize().toString());
    }
    requireNoKeyring(keyringFile);
    KeyWrapper wrapper;
    if (keyWrapper == null) {
      wrapper = Passphrases.chosen(policy.build(), streams.ownsProcess());
    } else {
      Supplier<char[]> password = Passphrases.storePassword(policy.build(), streams.ownsProcess());
      wrapper =
          new KeyWrapperSettings(keyWrapper, file.resolveSibling(""), System.getenv(), password)
              .createWrapper();
      lines += setting("key-wrapper", keyWrapper);
    }
    lines += setting("keyring-id", createKeyring(keyringFile, wrapper).id());
    try (InputStream template = KeygenCommand.class.getResourceAsStream("first.conf")) {
      String text = new String(template.readAllBytes(), UTF_8).replace("%s", lines);
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    }
    streams.out().println("Created the config " + file);
  }

  private static void requireNoKeyring(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BlindsumException(file + " already exists, and a keyring is never overwritten.");
    }
  }

  private Keyring createKeyring(Path file, KeyWrapper wrapper) {
    Keyring keyring = Keyring.generate();
    KeyringFile.create(file, keyring, wrapper);
    streams.out().println("Created the keyring " + file + " with id " + keyring.id());
    return keyring;
  }

  private static String setting(String key, String value) {
    return "  " + key + " = " + ConfigUtil.quoteString(value) + "\n";
  }
}
