package io.blindsum.core.paillier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Pointer;
import io.blindsum.core.Cells;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorKernelTest {
  private static final PaillierKey KEY =
      PaillierKey.fromSeed(Cells.seed(1), 2048, Gmp.bestArithmetic());

  @Test
  void should_choose_the_fastest_kernel_that_the_processor_runs() {
    assertThat(Stream.of("ifma", "avx2", "gmp").filter(Kernels::processorRuns).findFirst())
        .contains(Paillier.kernel());
    assertThat(MaskKernel.of(KEY).batch())
        .isEqualTo(Map.of("ifma", 8, "avx2", 4, "gmp", 1).get(Paillier.kernel()));
    assertThat(KernelLibraries.choose("none")).isEmpty();
    assertThatThrownBy(() -> KernelLibraries.choose("sse"))
        .hasMessage("-Dblindsum.kernel must be one of [ifma, avx2, none]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_multiply_entries_as_big_integers_do_in_every_lane(String name) {
    KernelChecks checks = new KernelChecks(Kernels.library(name), 1);
    for (PaillierKey key : checks.keys()) {
      checks.masks(key, 1, 1);
      checks.masks(key, 4, 2);
      checks.masks(key, 3, 16);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_carry_the_largest_sums_that_a_plan_can_give(String name) {
    KernelChecks checks = new KernelChecks(Kernels.library(name), 1);

    checks.masks(checks.keys().get(0), 1536, 1);
    checks.masks(checks.keys().get(0), 96, 16);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_build_the_rows_that_big_integers_do(String name) {
    KernelChecks checks = new KernelChecks(Kernels.library(name), 1);
    List<PaillierKey> keys = checks.keys();
    for (int i = 0; i < keys.size(); i++) {
      checks.subsets(keys.get(i), i % 9);
      checks.subsets(keys.get(i), 5);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_leave_nothing_in_its_scratch_memory(String name) {
    KernelLibrary real = Kernels.library(name);
    List<String> checked = new ArrayList<>();
    KernelLibrary watched =
        library(
            (proxy, method, arguments) -> {
              if (arguments == null) {
                return method.invoke(real);
              }
              Pointer scratch = new Pointer((long) arguments[arguments.length - 1]);
              scratch.clear(real.scratch());
              method.invoke(real, arguments);
              assertThat(scratch.getByteArray(0, real.scratch()))
                  .isEqualTo(new byte[real.scratch()]);
              checked.add(method.getName());
              return null;
            });
    KernelChecks checks = new KernelChecks(watched, 1);

    checks.masks(checks.keys().get(2), 3, 2);
    checks.subsets(checks.keys().get(3), 8);

    assertThat(checked).containsExactly("masks", "subsets");
  }

  @Test
  void should_fail_the_self_test_of_a_kernel_that_is_wrong_in_one_bit_of_its_last_lane() {
    KernelLibrary real = Kernels.library("portable");
    KernelLibrary faulty =
        library(
            (proxy, method, arguments) -> {
              Object result = method.invoke(real, arguments);
              if (method.getName().equals("masks")) {
                Pointer lastUnit = new Pointer((long) arguments[0] + 15 * (512 + 8));
                lastUnit.setByte(0, (byte) (lastUnit.getByte(0) ^ 1));
              }
              return result;
            });

    assertThat(KernelLibraries.computesRightly(real)).isTrue();
    assertThat(KernelLibraries.computesRightly(faulty)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_run_clean_under_the_address_and_undefined_behaviour_sanitizers(String name) {
    assertThat(Kernels.library(name).supported()).isTrue();
    Path library =
        Kernels.build(
            "sanitized", "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all", name);
    String runtime = Kernels.run(Map.of(), List.of("cc", "-print-file-name=libasan.so")).strip();

    String output =
        Kernels.run(
            // The JVM handles its own faults, and frees nothing on exit.
            Map.of("LD_PRELOAD", runtime, "ASAN_OPTIONS", "detect_leaks=0:handle_segv=0"),
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                KernelChecks.class.getName(),
                library.toString()));

    assertThat(output).contains("checked libblindsum_" + name).doesNotContain("runtime error");
  }

  @Test
  void should_say_what_a_build_without_a_compiler_leaves_out(@TempDir Path folder) {
    String output =
        Kernels.run(Map.of("CC", "absent"), List.of("native/build", folder.toString(), "portable"));

    assertThat(output).contains("vector kernels are left out", "no C compiler", "GMP");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void should_leave_out_a_kernel_that_does_not_compile(@TempDir Path folder) {
    String output =
        Kernels.run(
            Map.of("CFLAGS", "-fno-such-option"),
            List.of("native/build", folder.toString(), "portable"));

    assertThat(output).contains("portable kernel is left out");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void should_pass_over_a_library_that_does_not_load(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("cut-short.so"), "\177ELF");

    assertThat(KernelLibraries.load("ifma", file.toUri().toURL())).isEmpty();
  }

  @Test
  void should_refuse_a_key_that_is_too_long_for_its_buffers() {
    BigInteger p = BigInteger.ONE.setBit(2047);
    PaillierKey key = new PaillierKey(new JavaArithmetic(), List.of(p, p.flipBit(1)), unused -> p);

    assertThatThrownBy(() -> new VectorKernel(key, Kernels.library("portable")))
        .hasMessageContaining("[2048, 3072]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifma", "avx2", "portable"})
  void should_write_nothing_past_its_results(String name) {
    KernelLibrary real = Kernels.library(name);
    // The sanitizer cannot see these ends, since blocks have room for their alignment.
    KernelLibrary fenced =
        library(
            (proxy, method, arguments) -> {
              if (arguments == null) {
                return method.invoke(real);
              }
              int width = 8 * (int) arguments[arguments.length - 2];
              int length =
                  method.getName().equals("masks")
                      ? 2 * real.lanes() * (2 * (int) arguments[5] * width + 8)
                      : (2 * width) << (int) arguments[2];
              Pointer results = new Pointer((long) arguments[0]);
              byte[] fence = new byte[length + 4096];
              Arrays.fill(fence, (byte) 0x55);
              try (NativeBlock block = NativeBlock.of(fence)) {
                arguments[0] = block.address();
                method.invoke(real, arguments);
                assertThat(Arrays.copyOfRange(block.toBytes(), length, fence.length))
                    .containsOnly(0x55);
                results.write(0, block.toBytes(), 0, length);
              }
              return null;
            });
    KernelChecks checks = new KernelChecks(fenced, 1);

    for (PaillierKey key : checks.keys().subList(0, 4)) {
      checks.masks(key, 3, 2);
      checks.subsets(key, 1);
    }
  }

  private static KernelLibrary library(InvocationHandler handler) {
    return (KernelLibrary)
        Proxy.newProxyInstance(
            KernelLibrary.class.getClassLoader(), new Class<?>[] {KernelLibrary.class}, handler);
  }
}
