package io.blindsum.cli;

import io.blindsum.core.BlindsumException;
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

  /** The config file, which may not exist. */
  public Path configFile() {
    return named == null ? DEFAULT : named;
  }

  /** The config file, or null if none was named and the default does not exist. */
  @Nullable Path optionalConfigFile() {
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
