package io.blindsum.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.Blindsum;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs {@code blindsum}, in this JVM or as a process. */
public final class Commands {
  /** The launcher script. Tests run in their module's directory. */
  public static final Path LAUNCHER = Path.of("../blindsum").toAbsolutePath().normalize();

  private Commands() {}

  /** Runs a command in this JVM, with empty standard input. */
  public static Outcome run(String... arguments) {
    return runWithInput(new byte[0], arguments);
  }

  /** Runs a command in this JVM. */
  public static Outcome runWithInput(byte[] input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Blindsum.run(new ByteArrayInputStream(input), out, err, arguments);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Describes a command in a JVM of its own, on the tests' classpath. It builds nothing. */
  public static ProcessBuilder process(List<String> jvmOptions, String... arguments) {
    return java(Blindsum.class, jvmOptions, arguments);
  }

  /** Describes a JVM that runs any main class on the tests' classpath. */
  public static ProcessBuilder java(Class<?> main, List<String> jvmOptions, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    // A JVM announces these on standard error.
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder;
  }

  /** Runs a process to its end, with empty standard input unless that was redirected. */
  public static Outcome finish(ProcessBuilder builder) throws IOException, InterruptedException {
    Path out = Files.createTempFile("blindsum", ".out");
    Path err = Files.createTempFile("blindsum", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(10, TimeUnit.MINUTES)) {
        throw new AssertionError("The process did not end. It said: " + Files.readString(err));
      }
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }
}
