package io.blindsum.core.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes files that only their owner can read, whole or not at all, and durably. */
public final class AtomicFiles {
  private AtomicFiles() {}

  /** Fails with {@link FileAlreadyExistsException} rather than overwrite, even in a race. */
  public static void create(Path file, byte[] content) throws IOException {
    Path draft = writeDraft(file, content);
    try {
      publishNew(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
    syncDirectory(draft);
  }

  public static void replace(Path file, byte[] content) throws IOException {
    Path draft = writeDraft(file, content);
    try {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    syncDirectory(draft);
  }

  private static void publishNew(Path draft, Path file) throws IOException {
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (IOException | UnsupportedOperationException e) {
      // This file system has no hard links. A plain move also refuses an existing target.
      Files.move(draft, file);
    }
  }

  private static Path writeDraft(Path file, byte[] content) throws IOException {
    Path directory = file.toAbsolutePath().getParent();
    // On POSIX systems a temporary file is created with mode 0600.
    Path draft = Files.createTempFile(directory, "." + file.getFileName(), ".tmp");
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      ByteBuffer rest = ByteBuffer.wrap(content);
      while (rest.hasRemaining()) {
        channel.write(rest);
      }
      channel.force(true);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
    return draft;
  }

  private static void syncDirectory(Path member) throws IOException {
    if (member.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel directory = FileChannel.open(member.getParent())) {
        directory.force(true);
      }
    }
  }
}
