package io.blindsum.cli.internal.commands;

import com.typesafe.config.ConfigUtil;
import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.policy.PolicyFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code blindsum keys rewrap}: moves the archives, then the keyring, then the config. The config
 * names the old wrapper until no file needs it, so a second run finishes one that stopped anywhere.
 */
@Command(
    name = "rewrap",
    description = {
      "Move the keyring and its archives to another key wrapper, and name that in the config.",
      "Its keys and the data stay as they are. If it is interrupted, run it again. A new key"
          + " store's password or PIN is given as the new passphrase."
    },
    footer = {"%nExample:", "  blindsum keys rewrap --to vault:transit/payroll"})
final class RewrapCommand extends AbstractCommand {
  static final String URI_FORMS =
      "aws-kms://KEY-ARN, vault:MOUNT/KEY, pkcs12:FILE?alias=A or pkcs11:CONFIG?alias=A";

  @Mixin private ConfigOptions config = new ConfigOptions();
  @Mixin private NewPassphrase newPassphrase = new NewPassphrase();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URI",
      description = "The word 'passphrase', " + URI_FORMS + ". Files are relative to the config.")
  private String to = "";

  private boolean tookSecret;

  @Override
  protected void run() {
    Path keyring = config.keyringFile();
    String uri = to.equals("passphrase") ? null : to;
    KeyWrapper target = target(uri);
    Set<Path> moved = new HashSet<>();
    // A version that is retired meanwhile leaves another archive, which the second pass finds.
    for (int pass = 0; pass < 2; pass++) {
      openers(keyring, target, moved)
          .forEach(
              (file, opener) -> {
                KeyringFile.rewrap(file, opener, target);
                moved.add(file);
                streams
                    .out()
                    .printf("Sealed %s under %s%n", file, uri == null ? "a passphrase" : uri);
                streams.out().flush();
              });
    }
    updateConfig(uri);
    if (tookSecret) {
      streams.err().println("Put the new secret in BLINDSUM_PASSPHRASE or the passphrase-file.");
    }
    streams
        .err()
        .println(
            "Give the keyring and the config to every client. Restart those that need new variables, a key store's secret or the key-services module. Copies and backups of the keyring still need what sealed them.");
  }

  private KeyWrapper target(@Nullable String uri) {
    if (uri == null) {
      tookSecret = true;
      return newPassphrase.wrapper(streams);
    }
    return new KeyWrapperSettings(
            uri,
            config.configFile().resolveSibling(""),
            System.getenv(),
            () -> {
              tookSecret = true;
              return newPassphrase.storePassword(streams);
            })
        .createWrapper();
  }

  /**
   * Opens every file that is left before any is changed, and returns what opened each, with the
   * keyring last.
   */
  private Map<Path, KeyWrapper> openers(Path keyring, KeyWrapper target, Set<Path> moved) {
    Map<Path, KeyWrapper> openers = new LinkedHashMap<>();
    KeyWrapper current = moved.contains(keyring) ? null : opener(keyring, target, "");
    for (Path archive : KeyringFile.archives(keyring)) {
      if (!moved.contains(archive)) {
        openers.put(
            archive,
            opener(
                archive,
                target,
                (moved.isEmpty()
                        ? " Nothing was changed, so as not to leave the archive behind."
                        : "")
                    + " Rewrap it first, with a config whose keyring names it, or move it elsewhere."));
      }
    }
    if (current != null) {
      config.policy().openKeyring(current); // Checks the config's keyring-id.
      openers.put(keyring, current);
    }
    return openers;
  }

  /** The target if an earlier run has moved the file, and else the config's wrapper. */
  private KeyWrapper opener(Path file, KeyWrapper target, String advice) {
    try {
      KeyringFile.open(file, target);
      return target;
    } catch (BlindsumException underTarget) {
      try {
        KeyringFile.open(file, config.keyWrapper());
        return config.keyWrapper();
      } catch (BlindsumException e) {
        throw new BlindsumException(
            "%s%nWith the new wrapper: %s.%s"
                .formatted(e.getMessage(), underTarget.getMessage(), advice),
            e);
      }
    }
  }

  private void updateConfig(@Nullable String uri) {
    try {
      PolicyFile.setKeyWrapper(config.configFile(), uri);
    } catch (BlindsumException e) {
      String change =
          uri == null
              ? "remove blindsum.key-wrapper"
              : "set blindsum.key-wrapper = " + ConfigUtil.quoteString(uri);
      throw new BlindsumException(
          "The keyring has moved, but the config has not. To finish, %s. %s"
              .formatted(change, e.getMessage()),
          e);
    }
    streams
        .out()
        .printf(
            "%s %s%n",
            config.configFile(), uri == null ? "has no key-wrapper" : "names it as key-wrapper");
    streams.out().flush();
  }
}
