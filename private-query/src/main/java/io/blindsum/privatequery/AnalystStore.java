package io.blindsum.privatequery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.internal.wire.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an analyst keeps of one provider between runs: keys and metadata, in files that only their
 * owner can read. All of it can be made again, so a damaged file counts as missing. Processes may
 * share it, as each file is replaced whole.
 */
final class AnalystStore {
  /** One that keeps nothing. */
  public static final AnalystStore NONE = new AnalystStore(null);

  private final @Nullable Path directory;

  private AnalystStore(@Nullable Path directory) {
    this.directory = directory;
  }

  public static AnalystStore in(Path parent, URI provider) {
    return new AnalystStore(parent.resolve(fileName(provider.toString())));
  }

  /** Returns what {@code reader} makes of an entry, if that is there and whole. */
  public <T> Optional<T> read(String entry, Function<byte[], T> reader) {
    if (directory == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(reader.apply(Files.readAllBytes(directory.resolve(fileName(entry)))));
    } catch (IOException | Rejection missingOrDamaged) {
      return Optional.empty();
    }
  }

  public void write(String entry, byte[] message) {
    if (directory == null) {
      return;
    }
    try {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      DraftFile.replace(directory.resolve(fileName(entry)), message);
    } catch (IOException e) {
      throw new BlindsumException("Cannot keep the analyst's state in " + directory + ": " + e, e);
    }
  }

  private static String fileName(String text) {
    return Sha256.hex(text.getBytes(UTF_8)).substring(0, 32);
  }
}
