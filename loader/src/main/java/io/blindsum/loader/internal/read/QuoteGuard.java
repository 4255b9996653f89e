package io.blindsum.loader.internal.read;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.Reader;

/**
 * Stands in front of the CSV parser and closes the gaps that it leaves. The parser takes a quote
 * that is never closed to run to the end of the file, cannot go on after a stray quote, and bounds
 * fields but not records. Here the first and the last are errors, and a stray quote spoils only its
 * own record. Not thread-safe.
 */
final class QuoteGuard extends Reader {
  /** A record of this many characters or more is refused. */
  static final int RECORD_LIMIT = 16 << 20;

  /** Replaces a stray quote. It is half a surrogate pair, which no decoder produces alone. */
  static final char STRAY_QUOTE = (char) 0xdc00;

  private enum State {
    SKIPPING,
    FIELD_START,
    BARE,
    QUOTED,
    CLOSED,
    SPACE_AFTER_CLOSE,
    SPOILT
  }

  private final Reader source;
  private final String name;
  private final Dialect dialect;
  private final int separator;
  private final int quote;
  private final char[] input = new char[4096];
  private State state;
  private char previous;
  private long line = 1;
  private long recordLine = 1;
  private long recordLength;
  private boolean sawStrayQuote;

  QuoteGuard(Reader source, String name, Dialect dialect) {
    this.source = source;
    this.name = name;
    this.dialect = dialect;
    separator = dialect.separator() == Dialect.NONE ? -1 : dialect.separator();
    quote = dialect.quote() == Dialect.NONE ? -1 : dialect.quote();
    state = dialect.skipLines() > 0 ? State.SKIPPING : State.FIELD_START;
  }

  boolean sawStrayQuote() {
    return sawStrayQuote;
  }

  static BlindsumException tooLong(String where) {
    return new BlindsumException(
        where
            + " is too long: the limit for a field or a record is 16 MiB (16,777,216 characters)");
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int end = offset;
    while (end == offset) {
      // One character in can be two characters out.
      int count = source.read(input, 0, Math.min(input.length, length / 2));
      if (count < 0) {
        if (state == State.QUOTED) {
          throw new BlindsumException(
              "%s, line %d: a quote is opened and never closed. If quotes are ordinary text here, pass --quote none"
                  .formatted(name, recordLine));
        }
        return -1;
      }
      end = filter(count, target, offset);
      checkLength();
    }
    return end - offset;
  }

  private int filter(int count, char[] target, int offset) {
    int end = offset;
    for (int i = 0; i < count; i++) {
      char c = input[i];
      if (c == '\n' || c == '\r') {
        endLine(c);
        target[end++] = c;
      } else if (c != quote && passesText()) {
        int run = endOfText(i, count) - i;
        System.arraycopy(input, i, target, end, run);
        end += run;
        recordLength += run;
        i += run - 1;
        if (state != State.QUOTED) {
          state = input[i] == separator ? State.FIELD_START : State.BARE;
        }
      } else {
        recordLength++;
        end = step(c, target, end);
      }
      previous = input[i];
    }
    return end;
  }

  /** Whether all but quotes and line ends pass unchanged. */
  private boolean passesText() {
    return state == State.BARE
        || state == State.QUOTED
        || (state == State.FIELD_START && !dialect.padded());
  }

  /** Where a run of such text ends. Padding is dropped, so there a separator ends it too. */
  private int endOfText(int from, int count) {
    int last = dialect.padded() ? separator : -1;
    for (int i = from; i < count; i++) {
      char c = input[i];
      if (c == quote || c == '\n' || c == '\r') {
        return i;
      } else if (c == last) {
        return i + 1;
      }
    }
    return count;
  }

  private void endLine(char c) {
    if (c == '\r' || previous != '\r') {
      line++;
    }
    if (state == State.QUOTED) {
      recordLength++;
      return;
    }
    checkLength();
    recordLine = line;
    recordLength = 0;
    state = line <= dialect.skipLines() ? State.SKIPPING : State.FIELD_START;
  }

  private int step(char c, char[] target, int offset) {
    int end = offset;
    switch (state) {
      case SKIPPING -> {
        // Something must stay of the line, or a CR before it and an LF after it would merge.
        target[end++] = ' ';
      }
      case FIELD_START -> {
        if (c != ' ' || !dialect.padded()) {
          state = c == quote ? State.QUOTED : c == separator ? State.FIELD_START : State.BARE;
          target[end++] = c;
        }
      }
      case BARE -> target[end++] = c;
      case QUOTED -> {
        state = State.CLOSED;
        target[end++] = c;
      }
      case CLOSED, SPACE_AFTER_CLOSE -> {
        if (c == separator || (c == quote && state == State.CLOSED)) {
          state = c == separator ? State.FIELD_START : State.QUOTED;
          target[end++] = c;
        } else if (c == ' ') {
          state = State.SPACE_AFTER_CLOSE;
        } else {
          state = State.SPOILT;
          sawStrayQuote = true;
          target[end++] = STRAY_QUOTE;
          target[end++] = c == quote ? STRAY_QUOTE : c;
        }
      }
      case SPOILT -> target[end++] = c == quote ? STRAY_QUOTE : c;
    }
    return end;
  }

  private void checkLength() {
    if (recordLength >= RECORD_LIMIT) {
      String hint = state == State.QUOTED ? " (is a quote left open?)" : "";
      throw tooLong(name + ", line " + recordLine + hint);
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
