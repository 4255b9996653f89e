package io.blindsum.core.paillier;

import com.sun.jna.Platform;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Lazy;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Chooses among the vector kernels in the jar, once for the process. */
final class KernelLibraries {
  private static final String PROPERTY = "blindsum.kernel";
  private static final List<String> FASTEST_FIRST = List.of("ifma", "avx2", "none");
  private static final Lazy<Optional<Choice>> BEST =
      new Lazy<>(() -> choose(System.getProperty(PROPERTY, FASTEST_FIRST.get(0))));

  record Choice(String name, KernelLibrary library) {}

  private KernelLibraries() {}

  static Optional<Choice> best() {
    return BEST.get();
  }

  /** The kernel named, or else the fastest of the slower ones that runs here. */
  static Optional<Choice> choose(String fastest) {
    if (!FASTEST_FIRST.contains(fastest)) {
      throw new BlindsumException("-D" + PROPERTY + " must be one of " + FASTEST_FIRST);
    }
    for (String name :
        FASTEST_FIRST.subList(FASTEST_FIRST.indexOf(fastest), FASTEST_FIRST.size())) {
      Optional<KernelLibrary> library = load(name);
      if (library.isPresent()) {
        return Optional.of(new Choice(name, library.get()));
      }
    }
    return Optional.empty();
  }

  private static Optional<KernelLibrary> load(String name) {
    URL resource = KernelLibraries.class.getResource("libblindsum_" + name + ".so");
    if (resource == null || !Platform.RESOURCE_PREFIX.equals("linux-x86-64")) {
      return Optional.empty();
    }
    return load(name, resource);
  }

  static Optional<KernelLibrary> load(String name, URL resource) {
    try {
      KernelLibrary library = unpack(resource);
      if (!library.supported()) {
        return Optional.empty();
      }
      if (computesRightly(library)) {
        return Optional.of(library);
      }
      warn(name, "gave a wrong result in its self-test");
    } catch (IOException | LinkageError e) {
      warn(name, "could not be loaded (" + e.getMessage() + ")");
    }
    return Optional.empty();
  }

  /**
   * Through a folder that only this user can enter, and that is gone once the library is mapped.
   */
  private static KernelLibrary unpack(URL resource) throws IOException {
    Path parent = Path.of(System.getProperty("jna.tmpdir", System.getProperty("java.io.tmpdir")));
    Path file = Files.createTempDirectory(parent, "blindsum").resolve("kernel.so");
    try (InputStream bytes = resource.openStream()) {
      Files.copy(bytes, file);
      return KernelLibrary.load(file);
    } finally {
      Files.deleteIfExists(file);
      Files.delete(file.getParent());
    }
  }

  /**
   * Builds a tiny table and checks a mask in each lane. Emulators may claim instructions that they
   * do not round as a processor does, and a wrong mask would spoil every sum that its cell is in.
   */
  static boolean computesRightly(KernelLibrary library) {
    // Powers of different primes are coprime, and have digits in no pattern. This has 2048 bits.
    BigInteger n = BigInteger.valueOf(3).pow(1292);
    PaillierKey key =
        new PaillierKey(
            Gmp.bestArithmetic(), List.of(n), unused -> BigInteger.valueOf(5).pow(1700));
    MaskPlan plan = new MaskPlan(new VectorKernel(key, library), 12, 2, 2);
    List<BigInteger> exponents =
        IntStream.range(0, library.lanes())
            .mapToObj(lane -> BigInteger.valueOf(4095 - 517L * lane))
            .toList();
    MaskTable table = new MaskTable(plan, plan::buildRow);
    try {
      return table.givesPowers(exponents);
    } finally {
      table.free();
    }
  }

  private static void warn(String name, String fault) {
    System.getLogger("io.blindsum")
        .log(
            System.Logger.Level.WARNING,
            "Paillier's " + name + " kernel " + fault + ", so a slower one is used.");
  }
}
