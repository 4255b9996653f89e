package io.blindsum.core.paillier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.blindsum.core.internal.Lazy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The kernels in the jar, and builds of the same source for tests. */
final class Kernels {
  private static final Lazy<KernelLibrary> PORTABLE =
      new Lazy<>(() -> KernelLibrary.load(build("plain", "-O2", "portable")));

  private Kernels() {}

  /** Skips the test if the processor lacks what the kernel needs. */
  static KernelLibrary library(String name) {
    if (name.equals("portable")) {
      return PORTABLE.get();
    }
    assumeTrue(processorRuns(name), "this processor cannot run " + name);
    KernelLibraries.Choice choice = KernelLibraries.choose(name).orElseThrow();
    assertThat(choice.name()).isEqualTo(name);
    return choice.library();
  }

  static MaskKernel kernel(String name, PaillierKey key) {
    return name.equals("scalar") ? new ScalarKernel(key) : new VectorKernel(key, library(name));
  }

  /** By the operating system's account, not the kernel's own. */
  static boolean processorRuns(String name) {
    try {
      List<String> flags = List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+"));
      return switch (name) {
        case "ifma" -> flags.contains("avx512ifma");
        case "avx2" -> flags.contains("avx2") && flags.contains("fma");
        default -> true;
      };
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  static Path build(String folder, String flags, String name) {
    Path output = Path.of("target", "kernels", folder).toAbsolutePath();
    run(Map.of("CFLAGS", flags + " -Werror"), List.of("native/build", output.toString(), name));
    return output.resolve("libblindsum_" + name + ".so");
  }

  /** What a command prints, which must succeed. */
  static String run(Map<String, String> environment, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
