package io.blindsum.bench;

import io.blindsum.bench.internal.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Virtual environments in the user's cache. Each tool has its own, so that one with no build for
 * this platform does not keep the others out.
 */
final class PythonEnvironments {
  private static final Map<String, List<String>> REQUIREMENTS =
      Map.of(
          "cqlsh", List.of("cqlsh==6.2.2"),
          "heu", List.of("sf-heu==0.5.2b0"),
          "phe", List.of("phe==1.5.0", "gmpy2==2.3.2"));

  private PythonEnvironments() {}

  static Path binOf(String tool, PrintWriter err) throws IOException, InterruptedException {
    List<String> requirements = REQUIREMENTS.get(tool);
    if (requirements == null) {
      throw new IllegalArgumentException("No Python tool is called " + tool);
    }
    Path cache = Files.createDirectories(cache().resolve("blindsum"));
    Path home = cache.resolve("bench-" + tool);
    Path python = home.resolve("bin/python");
    Path stamp = home.resolve("complete");
    String wanted = String.join(" ", requirements);
    try (FileChannel lock =
        FileChannel.open(
            cache.resolve("bench-" + tool + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      if (!Files.exists(python)
          || !Files.exists(stamp)
          || !Files.readString(stamp).equals(wanted)) {
        err.println("bench: Installing " + wanted + " with pip in " + home);
        Programs.output(new ProcessBuilder("python3", "-m", "venv", "--clear", home.toString()));
        List<String> pip =
            new ArrayList<>(List.of(python.toString(), "-m", "pip", "install", "-q"));
        pip.addAll(requirements);
        Programs.output(new ProcessBuilder(pip));
        Files.writeString(stamp, wanted);
      }
    }
    return home.resolve("bin");
  }

  private static Path cache() {
    Map<String, String> environment = System.getenv();
    String named = environment.getOrDefault("XDG_CACHE_HOME", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (named.isEmpty() ? Path.of(home, ".cache") : Path.of(named)).toAbsolutePath();
  }
}
