package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stores a keyring in one sealed file with mode 0600.
 *
 * <p>A crash at any point leaves the old file or the new one. Writers in any thread or process take
 * turns through a lock on {@code FILE.lock}, and readers need no lock. No wrapper is called under
 * that lock, so a slow service delays only its own caller: a writer prepares the new file first,
 * and starts again if another has replaced the old one meanwhile. Every method throws {@link
 * BlindsumException} on failure.
 */
public final class KeyringFile {
  // File locks belong to the process, so its threads must take turns before they ask for one.
  private static final Object PROCESS_LOCK = new Object();

  private static final String ARCHIVE = ".retired-";

  private KeyringFile() {}

  /** Writes a new file, once the wrapper has shown that it opens it. Never overwrites one. */
  public static void create(Path file, Keyring keyring, KeyWrapper wrapper) {
    try {
      DraftFile.create(file, seal(file, keyring, wrapper));
    } catch (FileAlreadyExistsException e) {
      throw new BlindsumException(file + " already exists, and a keyring is never overwritten");
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  public static Keyring open(Path file, KeyWrapper wrapper) {
    return unseal(file, read(file), wrapper);
  }

  /**
   * Applies a change, such as {@code Keyring::rotate}, to what the file holds now. It is applied
   * again if another writer comes first.
   *
   * @return the keyring as stored
   */
  public static Keyring update(Path file, KeyWrapper wrapper, UnaryOperator<Keyring> change) {
    return rewrite(
        file,
        wrapper,
        wrapper,
        current -> {
          Keyring changed = change.apply(current);
          for (KeyVersion version : current.versions()) {
            if (!holds(changed, version)) {
              throw new BlindsumException(
                  "This update would lose %s of %s; only retiring removes a key"
                      .formatted(version, current));
            }
          }
          return changed;
        });
  }

  /** Seals the same keys under another passphrase or wrapper. No cell changes. */
  public static void rewrap(Path file, KeyWrapper current, KeyWrapper replacement) {
    rewrite(file, current, replacement, UnaryOperator.identity());
  }

  /**
   * Removes a version, after saving the keyring as it was, since backups still need that key. The
   * caller must first make sure that no live cell does.
   *
   * @return the archive, {@code FILE.retired-N}: a whole keyring under the same wrapper
   */
  public static Path retire(Path file, KeyWrapper wrapper, int version) {
    return archiveAndReduce(file, wrapper, version, current -> current.retire(version));
  }

  /**
   * Like {@link #retire}, but keeps the version for the equality columns that name it.
   *
   * @return the archive
   */
  public static Path narrow(Path file, KeyWrapper wrapper, int version) {
    return archiveAndReduce(file, wrapper, version, current -> current.narrow(version));
  }

  /** The archives that {@link #retire} and {@link #narrow} have left beside a keyring. */
  public static List<Path> archives(Path file) {
    String pattern = Pattern.quote(file.getFileName() + ARCHIVE) + "\\d+";
    try (Stream<Path> siblings = Files.list(file.toAbsolutePath().resolveSibling(""))) {
      return siblings
          .map(sibling -> sibling.getFileName().toString())
          .filter(name -> name.matches(pattern))
          .sorted()
          .map(file::resolveSibling)
          .toList();
    } catch (IOException e) {
      throw failure("list the archives of", file, e);
    }
  }

  private static Path archiveAndReduce(
      Path file, KeyWrapper wrapper, int version, UnaryOperator<Keyring> reduce) {
    Path archive = file.resolveSibling(file.getFileName() + ARCHIVE + version);
    rewrite(
        file,
        wrapper,
        wrapper,
        current -> {
          Keyring reduced = reduce.apply(current);
          if (!Files.exists(archive)) {
            create(archive, current, wrapper);
          }
          if (!holds(open(archive, wrapper), current.version(version).orElseThrow())) {
            throw new BlindsumException(
                archive + " exists and holds another key; move it away first");
          }
          return reduced;
        });
    return archive;
  }

  private static boolean holds(Keyring keyring, KeyVersion version) {
    byte[] secret = version.entries().get(KeyVersion.SECRET);
    return keyring
        .version(version.number())
        .filter(held -> version.isEqualityOnly() || !held.isEqualityOnly())
        .filter(held -> MessageDigest.isEqual(held.entries().get(KeyVersion.SECRET), secret))
        .isPresent();
  }

  private static Keyring rewrite(
      Path file, KeyWrapper from, KeyWrapper to, UnaryOperator<Keyring> change) {
    try {
      while (true) {
        byte[] before = read(file);
        Keyring changed = change.apply(unseal(file, before, from));
        if (replaceIfUnchanged(file, before, seal(file, changed, to))) {
          return changed;
        }
      }
    } catch (IOException e) {
      throw failure("update", file, e);
    }
  }

  private static boolean replaceIfUnchanged(Path file, byte[] before, byte[] after)
      throws IOException {
    synchronized (PROCESS_LOCK) {
      // Through a symbolic link, replace the target and share its lock.
      Path real = file.toRealPath();
      Path lock = real.resolveSibling(real.getFileName() + ".lock");
      try (FileChannel channel =
          FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock(); // Closing the channel releases it.
        if (!Arrays.equals(read(real), before)) {
          return false;
        }
        DraftFile.replace(real, after);
        return true;
      }
    }
  }

  static byte[] read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(KeyringFormat.MOST_BYTES);
    } catch (IOException e) {
      throw failure("open", file, e);
    }
  }

  static Keyring unseal(Path file, byte[] sealed, KeyWrapper wrapper) {
    try {
      return KeyringFormat.open(sealed, wrapper);
    } catch (RuntimeException e) {
      throw failure("open", file, WrapperFailures.of("its key wrapper", e));
    }
  }

  private static byte[] seal(Path file, Keyring keyring, KeyWrapper wrapper) {
    try {
      byte[] sealed = KeyringFormat.seal(keyring, wrapper);
      // A wrapper that cannot undo its own work must not cost the only copy of the keys.
      KeyringFormat.open(sealed, wrapper);
      return sealed;
    } catch (RuntimeException e) {
      throw failure("write", file, WrapperFailures.of("its key wrapper", e));
    }
  }

  private static BlindsumException failure(String action, Path file, Exception cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = action.equals("write") ? "no such directory" : "no such file";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    }
    return new BlindsumException(
        "Cannot " + action + " the keyring " + file + ": " + reason, cause);
  }
}
