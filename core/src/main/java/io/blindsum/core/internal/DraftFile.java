package io.blindsum.core.internal;

import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A new file that takes another's place in one step, once it is complete. Only its owner can read
 * it. Closing it deletes it, unless it was published.
 */
public final class DraftFile implements AutoCloseable {
  /** Ends a draft's name, which starts with a dot and the name of its target. */
  public static final String SUFFIX = ".draft";

  private final Path target;
  private final Path path;

  public DraftFile(Path target) throws IOException {
    this.target = target.toAbsolutePath();
    // On POSIX systems a temporary file is created with mode 0600.
    this.path =
        Files.createTempFile(this.target.getParent(), "." + target.getFileName() + ".", SUFFIX);
  }

  /** Replaces a file, whole or not at all, and durably. */
  public static void replace(Path file, byte[] content) throws IOException {
    try (DraftFile draft = new DraftFile(file)) {
      Files.write(draft.path, content, WRITE, SYNC);
      draft.publish();
      draft.syncDirectory();
    }
  }

  /** Like {@link #replace}, but throws {@link FileAlreadyExistsException}, even in a race. */
  public static void create(Path file, byte[] content) throws IOException {
    try (DraftFile draft = new DraftFile(file)) {
      Files.write(draft.path, content, WRITE, SYNC);
      try {
        Files.createLink(file, draft.path);
      } catch (FileAlreadyExistsException e) {
        throw e;
      } catch (IOException | UnsupportedOperationException e) {
        // This file system has no hard links. A plain move also refuses an existing target.
        Files.move(draft.path, file);
      }
      draft.syncDirectory();
    }
  }

  public Path path() {
    return path;
  }

  public void publish() throws IOException {
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }

  private void syncDirectory() throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel directory = FileChannel.open(path.getParent())) {
        directory.force(true);
      }
    }
  }
}
