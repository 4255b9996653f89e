package io.blindsum.loader.internal.read;

import java.io.IOException;
import java.io.Reader;

/**
 * Stands in front of the CSV parser, which cannot go on after a stray quote. Here one spoils only
 * its own record. It also drops the spaces around a quoted field. Not thread-safe.
 */
final class QuoteGuard extends Reader {
  /** Replaces a stray quote. It is half a surrogate pair, which no decoder produces alone. */
  static final char STRAY_QUOTE = (char) 0xdc00;

  private enum State {
    FIELD_START,
    BARE,
    QUOTED,
    CLOSED,
    SPACE_AFTER_CLOSE,
    SPOILT
  }

  private final Reader source;
  private final boolean padded;
  private final int separator;
  private final int quote;
  private final char[] input = new char[4096];
  private State state = State.FIELD_START;
  private boolean sawStrayQuote;

  QuoteGuard(Reader source, Dialect dialect) {
    this.source = source;
    padded = dialect.padded();
    separator = dialect.separator() == Dialect.NONE ? -1 : dialect.separator();
    quote = dialect.quote() == Dialect.NONE ? -1 : dialect.quote();
  }

  boolean sawStrayQuote() {
    return sawStrayQuote;
  }

  /** Whether the text so far ends inside a quoted field. */
  boolean isInQuotes() {
    return state == State.QUOTED;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int end = offset;
    while (end == offset) {
      // One character in can be two characters out.
      int count = source.read(input, 0, Math.min(input.length, length / 2));
      if (count < 0 && owesQuote()) {
        state = State.FIELD_START;
        target[end++] = (char) quote;
      } else if (count < 0) {
        return -1;
      }
      for (int i = 0; i < count; ) {
        int run = plainRun(i, count);
        if (run == 0) {
          end = step(input[i++], target, end);
        } else {
          System.arraycopy(input, i, target, end, run);
          i += run;
          end += run;
          if (state != State.QUOTED) {
            state = endsField(input[i - 1]) ? State.FIELD_START : State.BARE;
          }
        }
      }
    }
    return end - offset;
  }

  /** How many characters from here on pass unchanged, whatever they are. */
  private int plainRun(int from, int count) {
    int end = from;
    if (state == State.QUOTED || (!padded && (state == State.BARE || state == State.FIELD_START))) {
      while (end < count && input[end] != quote) {
        end++;
      }
    }
    return end - from;
  }

  private boolean endsField(char c) {
    return c == separator || c == '\n' || c == '\r';
  }

  /** Whether a closing quote is held back, because it is not yet known to end its field. */
  private boolean owesQuote() {
    return state == State.CLOSED || state == State.SPACE_AFTER_CLOSE || state == State.SPOILT;
  }

  private int step(char c, char[] target, int offset) {
    int end = offset;
    boolean closed = state == State.CLOSED || state == State.SPACE_AFTER_CLOSE;
    if (state == State.QUOTED) {
      state = State.CLOSED;
      return end;
    } else if (c == ' ' && (closed ? c != separator : padded && state == State.FIELD_START)) {
      state = closed ? State.SPACE_AFTER_CLOSE : state;
      return end;
    } else if (endsField(c) || (c == quote && state == State.CLOSED)) {
      if (owesQuote()) {
        target[end++] = (char) quote;
      }
      state = c == quote ? State.QUOTED : State.FIELD_START;
    } else if (closed) {
      state = State.SPOILT;
      sawStrayQuote = true;
      target[end++] = STRAY_QUOTE;
    } else if (state == State.FIELD_START) {
      state = c == quote ? State.QUOTED : State.BARE;
    }
    target[end++] = c == quote && state == State.SPOILT ? STRAY_QUOTE : c;
    return end;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
