package io.blindsum.seal.internal;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library that the build packs beside this class. Thread-safe. */
public final class NativeLibrary {
  private static final String FILE = "libblindsum_seal.so";

  private static boolean loaded;

  private NativeLibrary() {}

  /**
   * Loads the library unless that is done already.
   *
   * @throws BlindsumException if it is missing or does not load, saying how to get it
   */
  public static synchronized void require() {
    if (loaded) {
      return;
    }
    try (InputStream library = NativeLibrary.class.getResourceAsStream(platform() + "/" + FILE)) {
      if (library == null) {
        throw missing("this blindsum-jni-seal holds no native library for " + platform());
      }
      load(library);
      loaded = true;
    } catch (IOException | UnsatisfiedLinkError e) {
      throw missing(
          "its native library did not load from java.io.tmpdir, which must allow execution ("
              + e.getMessage()
              + ")");
    }
  }

  /** The copy lies in a directory that only this user can enter, and is gone once mapped. */
  private static void load(InputStream library) throws IOException {
    Path directory = Files.createTempDirectory("blindsum-seal");
    Path file = directory.resolve(FILE);
    try {
      Files.copy(library, file);
      System.load(file.toAbsolutePath().toString());
    } finally {
      Files.deleteIfExists(file);
      Files.delete(directory);
    }
  }

  /** Returns the platform as {@code uname} spells it, which is how the build names it. */
  private static String platform() {
    String machine = System.getProperty("os.arch");
    return System.getProperty("os.name").toLowerCase(Locale.ROOT)
        + "-"
        + (machine.equals("amd64") ? "x86_64" : machine);
  }

  private static BlindsumException missing(String reason) {
    return new BlindsumException(
        "CKKS and BGV need Microsoft SEAL, but "
            + reason
            + ". Build the module on this platform with `mvn package -pl jni-seal -am`, which"
            + " needs CMake, a C++17 compiler and Python 3; see docs/lattice.md");
  }
}
