package io.blindsum.loader.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that hold plaintext, and that only their owner can read from their first byte on. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Whether the path is a device or a pipe, which is written to and never replaced. */
  public static boolean isDevice(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }

  /** Opens a UTF-8 file of mode 0600 in place of any file of that name. */
  public static Writer create(Path path) throws IOException {
    if (isDevice(path)) {
      return Files.newBufferedWriter(path, WRITE);
    }
    Path file = Files.exists(path) ? path.toRealPath() : path;
    Files.deleteIfExists(file);
    FileAttribute<?>[] mode =
        file.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    return new BufferedWriter(
        new OutputStreamWriter(
            Channels.newOutputStream(Files.newByteChannel(file, Set.of(CREATE_NEW, WRITE), mode)),
            UTF_8));
  }
}
