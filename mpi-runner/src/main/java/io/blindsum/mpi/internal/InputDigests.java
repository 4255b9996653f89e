package io.blindsum.mpi.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.keys.Keyring;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names what a rank is about to load, so that ranks can compare it. */
final class InputDigests {
  private InputDigests() {}

  /**
   * Depends on the files' bytes and on the keyring, without which nobody can test a guess at them.
   * A pipe cannot be read again, and is left out.
   *
   * @param keyring null for a plain table, which has nothing to hide
   */
  static String fingerprint(List<String> files, @Nullable Keyring keyring) {
    MessageDigest all = Primitives.sha256();
    files.stream()
        .map(Path::of)
        .filter(Files::isRegularFile)
        .forEach(file -> all.update(digest(file)));
    return HexFormat.of()
        .formatHex(
            keyring == null ? all.digest() : keyring.fingerprint("inputs of ranks", all.digest()));
  }

  private static byte[] digest(Path file) {
    MessageDigest digest = Primitives.sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
      return digest.digest();
    } catch (IOException e) {
      throw new BlindsumException("Cannot read " + file + ": " + e, e);
    }
  }
}
