package io.blindsum.bench.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs other programs. */
public final class Programs {
  private static final int ERROR_LINES = 5;

  private Programs() {}

  /** The command that runs a main class of this JVM's classpath. Arguments may be added to it. */
  public static List<String> java(Class<?> main, String... options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }

  /** The most that a process has had resident so far: heap, native memory and the JVM. */
  public static long peakMebibytes(ProcessHandle process) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  /** Deletes a folder of a suite's own, with all that is in it. */
  public static void deleteFolder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }

  public static boolean isOnPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  /**
   * Runs a program to its end, and returns the lines of its standard output.
   *
   * @throws IOException with the end of its standard error, if it fails
   */
  public static List<String> output(ProcessBuilder program)
      throws IOException, InterruptedException {
    Path errors = Files.createTempFile("blindsum-bench", ".log");
    try {
      Process process = program.redirectError(errors.toFile()).start();
      try {
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
          List<String> lines = new String(Files.readAllBytes(errors), UTF_8).lines().toList();
          List<String> last = lines.subList(Math.max(0, lines.size() - ERROR_LINES), lines.size());
          throw new IOException(program.command().get(0) + " failed: " + String.join(" ", last));
        }
        return output.lines().toList();
      } finally {
        process.destroy();
      }
    } finally {
      Files.delete(errors);
    }
  }
}
