package io.blindsum.loader.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Looks at every byte of a file to tell its encoding, or that it is not text. Not thread-safe. */
final class ByteSurvey {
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

  private final String name;
  private byte[] head = new byte[0];
  private long sinceLineEnd;
  private long highBytes;
  private long highBytesInRuns;
  private int run;

  ByteSurvey(String name) {
    this.name = name;
  }

  void add(byte[] bytes, int length) {
    if (head.length == 0) {
      head = Arrays.copyOf(bytes, Math.min(length, 4096));
      refuseKnownFormats();
    }
    int all = 0;
    for (int i = 0; i < length; i++) {
      all |= bytes[i];
    }
    for (int i = 0; all < 0 && i < length; i++) {
      run = bytes[i] < 0 ? run + 1 : 0;
      highBytes += run > 0 ? 1 : 0;
      highBytesInRuns += run == 3 ? 3 : run > 3 ? 1 : 0;
    }
    int lineStart = length;
    while (lineStart > 0 && bytes[lineStart - 1] != '\n' && bytes[lineStart - 1] != '\r') {
      lineStart--;
    }
    sinceLineEnd = lineStart > 0 ? length - lineStart : sinceLineEnd + length;
    // No character takes more than four bytes. Stopping here ends an endless stream.
    if (sinceLineEnd > 4L * QuoteGuard.RECORD_LIMIT) {
      throw QuoteGuard.tooLong("A line of " + name);
    }
  }

  /** The length of the byte-order mark, if the file starts with that of this charset. */
  int markLength(Charset charset) {
    if (!MARKED.contains(charset)) {
      return 0;
    }
    byte[] mark = "\ufeff".getBytes(charset);
    return Arrays.equals(mark, Arrays.copyOf(head, mark.length)) ? mark.length : 0;
  }

  /** Tells the encoding, reading the same bytes again if they are not all ASCII. */
  Charset charset(InputStream again) throws IOException {
    for (Charset charset : MARKED) {
      if (markLength(charset) > 0) {
        return charset;
      }
    }
    int[] zeros = new int[2];
    for (int i = 0; i < head.length; i++) {
      zeros[i % 2] += head[i] == 0 ? 1 : 0;
    }
    if (Math.max(zeros[0], zeros[1]) > head.length / 8) {
      if (Math.min(zeros[0], zeros[1]) > head.length / 16) {
        throw new BlindsumException(name + " does not look like text. If it is, pass --encoding");
      }
      return zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE;
    }
    return highBytes == 0 ? UTF_8 : utf8OrWestern(again);
  }

  private Charset utf8OrWestern(InputStream again) throws IOException {
    // U+FFFF is not a character, so unlike U+FFFD it is in no text.
    Reader text =
        new InputStreamReader(
            again,
            UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\uffff"));
    long line = 1;
    long firstBadLine = 0;
    long good = 0;
    long bad = 0;
    char[] buffer = new char[8192];
    for (int count; (count = text.read(buffer)) > 0; ) {
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          line++;
        } else if (buffer[i] == '\uffff') {
          firstBadLine = bad++ == 0 ? line : firstBadLine;
        } else if (buffer[i] >= 0x80) {
          good++;
        }
      }
    }
    if (bad == 0) {
      return UTF_8;
    }
    // Western text has its accents one or two at a time, and they hardly ever form valid UTF-8.
    if (good > bad / 100 || highBytesInRuns > highBytes / 4) {
      throw new BlindsumException(
          "%s, line %d is not UTF-8, and the file does not look like Windows-1252. Name its encoding, as in --encoding windows-1251"
              .formatted(name, firstBadLine));
    }
    return Charset.forName("windows-1252");
  }

  private void refuseKnownFormats() {
    String start = new String(head, ISO_8859_1);
    SIGNATURES.forEach(
        (signature, advice) -> {
          if (start.startsWith(signature)) {
            throw new BlindsumException(name + " is " + advice);
          }
        });
  }
}
