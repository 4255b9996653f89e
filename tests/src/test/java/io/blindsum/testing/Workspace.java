package io.blindsum.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A user's directory after {@code keygen}: a config, a keyring and its passphrase file. */
public final class Workspace {
  private final Path directory;

  private Workspace(Path directory) {
    this.directory = directory;
  }

  /** Runs {@code keygen} in a directory, which is created if need be. */
  public static Workspace create(Path directory) {
    Workspace workspace = new Workspace(directory);
    Path passphrase = workspace.write("passphrase", "correct horse\n");
    Commands.run("keygen", "--config=" + workspace.config(), "--passphrase-file=" + passphrase)
        .succeeded();
    return workspace;
  }

  /** A directory in which the caller runs {@code keygen}. */
  public static Workspace in(Path directory) {
    return new Workspace(directory);
  }

  /** The config file. */
  public Path config() {
    return directory.resolve("blindsum.conf");
  }

  /** The keyring file. */
  public Path keyring() {
    return directory.resolve("blindsum.keys");
  }

  /** Writes a file in the directory, in UTF-8. */
  public Path write(String name, String text) {
    try {
      return Files.writeString(Files.createDirectories(directory).resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds HOCON to the end of the config. */
  public void configure(String hocon) {
    try {
      Files.writeString(config(), hocon + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A command's arguments, with this config and the {@link SharedNode}. */
  public String[] arguments(String... command) {
    List<String> all = new ArrayList<>(List.of(command));
    all.addAll(List.of("--config", config().toString(), "--contact", SharedNode.contact()));
    return all.toArray(String[]::new);
  }

  /** Runs a command in this JVM, with this config and the {@link SharedNode}. */
  public Outcome run(String... command) {
    return Commands.run(arguments(command));
  }

  /** Runs a command in this JVM, with this config and no {@code --contact}. */
  public Outcome runWithoutContact(String... command) {
    List<String> all = new ArrayList<>(List.of(command));
    all.add("--config=" + config());
    return Commands.run(all.toArray(String[]::new));
  }

  /** Adds a key version, and makes it the active one. */
  public void rotateAndActivate() {
    runWithoutContact("keys", "rotate").succeeded();
    runWithoutContact("keys", "activate").succeeded();
  }

  /** Runs statements that must succeed, and returns their results as lines of CSV. */
  public List<String> query(String cql, String... options) {
    List<String> command = new ArrayList<>(List.of("query", cql, "--format=csv"));
    command.addAll(List.of(options));
    return run(command.toArray(String[]::new)).succeeded().lines();
  }
}
