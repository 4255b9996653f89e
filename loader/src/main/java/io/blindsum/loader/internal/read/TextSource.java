package io.blindsum.loader.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or a stream as text that can be read many times. Opening it reads it once, to find its
 * digest and to check its encoding. A byte-order mark outranks a stated charset. Not thread-safe.
 */
public final class TextSource implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final int HEAD = 8;
  private static final List<Charset> MARKED =
      List.of(Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_8, UTF_16LE, UTF_16BE);
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "PK\3\4", "a ZIP archive or a spreadsheet. Unpack it, or save it as CSV",
          "\320\317\21\340", "an Excel workbook. Save it as CSV",
          "PAR1\25", "a Parquet file. Convert it to CSV",
          "BZh91AY", "compressed with bzip2. Pipe it in through bzcat",
          "\3757zXZ", "compressed with xz. Pipe it in through xzcat",
          "(\265/\375", "compressed with zstd. Pipe it in through zstdcat");

  private interface Opener {
    InputStream open() throws IOException;
  }

  private final String name;
  private final Opener opener;
  private final @Nullable Spool spool;
  private final byte[] digest;
  private final Charset charset;
  private final int markLength;
  private final TextSurvey survey;

  private TextSource(
      String name, Opener first, Opener again, @Nullable Spool spool, @Nullable Charset charset)
      throws IOException {
    this.name = name;
    this.opener = again;
    this.spool = spool;
    MessageDigest hash = Primitives.sha256();
    try (InputStream in =
        new BufferedInputStream(new DigestInputStream(first.open(), hash), BUFFER)) {
      in.mark(HEAD);
      String head = new String(in.readNBytes(HEAD), ISO_8859_1);
      in.reset();
      refuseKnownFormats(head);
      Optional<Charset> marked =
          MARKED.stream().filter(each -> head.startsWith(mark(each))).findFirst();
      this.charset = marked.orElse(charset != null ? charset : UTF_8);
      this.markLength = marked.map(each -> mark(each).length()).orElse(0);
      in.readNBytes(markLength);
      this.survey = TextSurvey.read(name, in, this.charset);
    }
    this.digest = hash.digest();
  }

  private static String mark(Charset charset) {
    return new String("\ufeff".getBytes(charset), ISO_8859_1);
  }

  private void refuseKnownFormats(String head) {
    SIGNATURES.forEach(
        (signature, advice) -> {
          if (head.startsWith(signature)) {
            throw new BlindsumException(name + " is " + advice);
          }
        });
  }

  /** Opens a file, which may be gzipped or a named pipe. A null charset is UTF-8. */
  public static TextSource of(Path file, @Nullable Charset charset) {
    String name = file.toString();
    if (Files.isDirectory(file)) {
      throw new BlindsumException(name + " is a directory. Name the files in it");
    }
    try {
      if (!Files.isRegularFile(file)) {
        return of(name, Files.newInputStream(file), charset);
      }
      Opener opener = () -> decompress(Files.newInputStream(file));
      return new TextSource(name, opener, opener, null, charset);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  /** Reads a stream to its end and closes it. A null charset is UTF-8. */
  public static TextSource of(String name, InputStream stream, @Nullable Charset charset) {
    try {
      Spool spool = new Spool();
      try {
        return new TextSource(
            name, () -> spool.keeping(decompress(stream)), spool::open, spool, charset);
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

  TextSurvey survey() {
    return survey;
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
      InputStream bytes = new DigestCheckedStream(new BufferedInputStream(opener.open(), BUFFER));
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

  private final class DigestCheckedStream extends DigestInputStream {
    private boolean checked;

    DigestCheckedStream(InputStream in) {
      super(in, Primitives.sha256());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count < 0 && !checked) {
        checked = true;
        if (!MessageDigest.isEqual(getMessageDigest().digest(), TextSource.this.digest)) {
          throw new BlindsumException(name + " changed while it was being read");
        }
      }
      return count;
    }
  }
}
