package io.blindsum.cli;

import io.blindsum.cli.internal.Passphrases;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.policy.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin for {@code --config}, which leads to the policy and the keyring. Not thread-safe. */
public class ConfigOptions {
  private static final Path DEFAULT = Path.of("blindsum.conf");

  @Mixin private Streams streams = new Streams();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The policy and the driver's settings. Default: blindsum.conf.")
  private @Nullable Path named;

  private @Nullable KeyWrapper wrapper;
  private @Nullable KeyringSource source;

  /** The config file, which may not exist. */
  public Path configFile() {
    return named == null ? DEFAULT : named;
  }

  /** Reads the policy, afresh at each call. */
  public Policy policy() {
    return Policy.load(existingConfigFile());
  }

  /** The file that the policy's {@code keyring} names. */
  public Path keyringFile() {
    return policy()
        .keyringFile()
        .orElseThrow(() -> new BlindsumException(configFile() + " sets no blindsum.keyring."));
  }

  /** What seals the keyring file. The passphrase is asked for once at most. */
  public KeyWrapper keyWrapper() {
    if (wrapper == null) {
      wrapper = Passphrases.existing(policy(), keyringFile(), streams.ownsProcess());
    }
    return wrapper;
  }

  /** The keyring as its file has it now. */
  public Keyring keyring() {
    requireKeyringFile();
    Keyring keyring = keyringSource().get();
    policy().checkKeyring(keyring);
    return keyring;
  }

  private KeyringSource keyringSource() {
    if (source == null) {
      source = KeyringSource.of(keyringFile(), this::keyWrapper, policy()::reloadKeyWrapper);
    }
    return source;
  }

  /** Opens the keyring file, for a command that follows its changes. */
  public KeyringSource openKeyringSource() {
    keyring();
    return keyringSource();
  }

  /** Opens the keyring, even if it is not the one that {@code keyring-id} demands. */
  public Keyring anyKeyring() {
    requireKeyringFile();
    return KeyringFile.open(keyringFile(), keyWrapper());
  }

  private void requireKeyringFile() {
    if (!Files.exists(keyringFile())) {
      throw new BlindsumException(
          "There is no keyring at %s. Restore it, or create a first one with 'blindsum keygen'."
              .formatted(keyringFile()));
    }
  }

  /** The config file, or null if none was named and the default does not exist. */
  public @Nullable Path optionalConfigFile() {
    return named == null && !Files.exists(DEFAULT) ? null : existingConfigFile();
  }

  private Path existingConfigFile() {
    if (!Files.exists(configFile())) {
      throw new BlindsumException(
          "There is no config at %s. Name one with --config, or create one with 'blindsum keygen'."
              .formatted(configFile()));
    }
    return configFile();
  }
}
