package io.blindsum.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JVM of one node, whether this process or an earlier one started it. */
final class NodeProcess {
  private static final Path SETSID = Path.of("/usr/bin/setsid");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final ClusterLayout layout;
  private final int number;
  private final Path directory;
  private volatile @Nullable Process child;

  NodeProcess(ClusterLayout layout, int number) {
    this.layout = layout;
    this.number = number;
    this.directory = layout.nodeDirectory(number);
  }

  Path log() {
    return directory.resolve("node.log");
  }

  /** Starts the JVM without waiting for it. */
  void launch(Path java, LaunchMode launchMode) {
    List<String> command = new ArrayList<>();
    if (launchMode != LaunchMode.TIED && Files.isExecutable(SETSID)) {
      command.add(SETSID.toString()); // Out of reach of the terminal's Ctrl-C and hang-up.
    }
    try {
      command.addAll(List.of(java.toString(), marker()));
      command.addAll(NodeFiles.prepareLaunch(directory));
      command.addAll(List.of("live", launchMode == LaunchMode.DETACHED ? "detached" : "tied"));
      Files.deleteIfExists(directory.resolve("live"));
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log().toFile());
      // The node plays the server, which must not learn the passphrase.
      builder.environment().keySet().removeIf(name -> name.startsWith("BLINDSUM_"));
      Process started = builder.start();
      child = started;
      Files.writeString(directory.resolve("pid"), Long.toString(started.pid()));
    } catch (IOException e) {
      throw new ClusterException("Cannot start node " + number + " in " + directory, e);
    }
  }

  /** Returns the running JVM. A process that merely inherited its pid is not mistaken for it. */
  Optional<ProcessHandle> find() {
    Process own = child;
    if (own != null && own.isAlive()) {
      return Optional.of(own.toHandle());
    }
    String pid = read("pid").strip();
    if (!pid.matches("[0-9]{1,18}")) {
      return Optional.empty();
    }
    return ProcessHandle.of(Long.parseLong(pid))
        .filter(process -> process.info().commandLine().orElse("").contains(marker() + " "));
  }

  /** Whether this node serves CQL and counts the given node as a live member of the ring. */
  boolean sees(int node) {
    return read("live").contains("/" + Ports.storageHost(node) + ":");
  }

  boolean hasUdfs() {
    return read("cassandra.yaml").contains("\nuser_defined_functions_enabled: true");
  }

  void signal(boolean forcibly) {
    find().ifPresent(forcibly ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
  }

  /** Waits for a signalled node to end and free its ports, and kills it if it will not. */
  void awaitExit() {
    if (!Polling.until(PATIENCE, () -> find().isEmpty())) {
      signal(true);
      if (!Polling.until(PATIENCE, () -> find().isEmpty())) {
        throw new ClusterException("Node " + number + " in " + directory + " does not end.");
      }
    }
    Polling.until(Duration.ofSeconds(10), () -> Ports.isFree(number, layout.port()));
  }

  /** The line of the log that best explains why the node ended. */
  String exitReason() {
    List<String> lines = read("node.log").lines().filter(line -> !line.isBlank()).toList();
    return lines.stream()
        .filter(line -> line.matches("(?i)(error|exception|unrecognized).*"))
        .findFirst()
        .orElse(lines.isEmpty() ? "it logged nothing" : lines.get(lines.size() - 1));
  }

  private String marker() {
    return "-Dblindsum.node=" + layout.id() + "-" + number;
  }

  private String read(String name) {
    try {
      return Files.readString(directory.resolve(name), ISO_8859_1);
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      throw new ClusterException("Cannot read " + directory.resolve(name), e);
    }
  }
}
