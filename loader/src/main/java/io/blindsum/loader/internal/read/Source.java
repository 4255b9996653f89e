package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or a stream as text that can be read many times. Opening it reads it once, to find its
 * digest and its encoding. Not thread-safe.
 */
public final class Source implements AutoCloseable {
  private static final int BUFFER = 1 << 16;

  private interface Opener {
    InputStream open() throws IOException;
  }

  private final String name;
  private final Opener opener;
  private final @Nullable Spool spool;
  private final byte[] digest;
  private final Charset charset;
  private final int markLength;

  private Source(
      String name, Opener first, Opener again, @Nullable Spool spool, @Nullable Charset charset)
      throws IOException {
    this.name = name;
    this.opener = again;
    this.spool = spool;
    MessageDigest hash = Digests.sha256();
    ByteSurvey survey = new ByteSurvey(name);
    try (InputStream in = first.open()) {
      byte[] buffer = new byte[BUFFER];
      for (int count; (count = in.readNBytes(buffer, 0, BUFFER)) > 0; ) {
        survey.add(buffer, count);
        hash.update(buffer, 0, count);
        if (spool != null) {
          spool.append(buffer, count);
        }
      }
    }
    this.digest = hash.digest();
    try (InputStream in = again.open()) {
      this.charset = charset != null ? charset : survey.charset(in);
    }
    this.markLength = survey.markLength(this.charset);
  }

  /** Opens a file, which may be gzipped or a named pipe. A null charset is detected. */
  public static Source of(Path file, @Nullable Charset charset) {
    String name = file.toString();
    if (Files.isDirectory(file)) {
      throw new BlindsumException(name + " is a directory. Name the files in it");
    }
    try {
      if (!Files.isRegularFile(file)) {
        return of(name, Files.newInputStream(file), charset);
      }
      Opener opener = () -> decompress(Files.newInputStream(file));
      return new Source(name, opener, opener, null, charset);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** Reads a stream to its end and closes it. A null charset is detected. */
  public static Source of(String name, InputStream stream, @Nullable Charset charset) {
    try {
      Spool spool = new Spool();
      try {
        return new Source(name, () -> decompress(stream), spool::open, spool, charset);
      } catch (IOException | RuntimeException e) {
        spool.close();
        throw e;
      }
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public String name() {
    return name;
  }

  /** The SHA-256 of the content, after decompression. */
  public byte[] digest() {
    return digest.clone();
  }

  Charset charset() {
    return charset;
  }

  /**
   * Opens the text, less any byte-order mark. Bytes that do not fit the encoding are an error, and
   * so is reaching the end of a file that has changed since it was first read.
   */
  Reader openText() {
    try {
      InputStream bytes = new Unchanged(new BufferedInputStream(opener.open(), BUFFER));
      bytes.readNBytes(markLength);
      return new InputStreamReader(bytes, charset.newDecoder());
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  static BlindsumException unreadable(String name, @Nullable Throwable cause) {
    String reason = cause == null ? "input error" : cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "there is no such file";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof EOFException) {
      reason = "the compressed data ends too soon";
    }
    return new BlindsumException("Cannot read " + name + ": " + reason);
  }

  private static InputStream decompress(InputStream raw) throws IOException {
    InputStream in =
        new BufferedInputStream(raw, BUFFER) {
          // GZIPInputStream takes 0 to mean that no member follows, and so cuts a pipe short.
          @Override
          public synchronized int available() {
            return 1;
          }

          @Override
          public synchronized int read(byte[] target, int offset, int length) throws IOException {
            return pos < count
                ? super.read(target, offset, Math.min(length, count - pos))
                : raw.read(target, offset, length);
          }
        };
    in.mark(2);
    boolean gzip = in.read() == 0x1f && in.read() == 0x8b;
    in.reset();
    return gzip ? new GZIPInputStream(in, BUFFER) : in;
  }

  @Override
  public void close() {
    try {
      if (spool != null) {
        spool.close();
      }
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  private final class Unchanged extends DigestInputStream {
    private boolean checked;

    Unchanged(InputStream in) {
      super(in, Digests.sha256());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count < 0 && !checked) {
        checked = true;
        if (!MessageDigest.isEqual(getMessageDigest().digest(), Source.this.digest)) {
          throw new BlindsumException(name + " changed while it was being read");
        }
      }
      return count;
    }
  }
}
