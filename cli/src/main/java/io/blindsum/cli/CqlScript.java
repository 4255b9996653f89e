package io.blindsum.cli;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CQL text, cut into statements at each semicolon outside a string, a quoted name, a comment and a
 * batch. Comments around a statement are dropped. Immutable.
 */
final class CqlScript {
  private final String text;
  private final List<String> statements = new ArrayList<>();
  private @Nullable String unclosed;
  private boolean unterminated;

  CqlScript(String text) {
    this.text = text;
    split();
  }

  /** Whether a shell may run the text, or should wait for more lines. */
  boolean isComplete() {
    return unclosed == null && !unterminated;
  }

  /** The statements, without their semicolons. The last one needs none. */
  List<String> statements() {
    if (unclosed != null) {
      throw new BlindsumException("The CQL ends inside " + unclosed + ". None of it was run.");
    }
    return List.copyOf(statements);
  }

  private void split() {
    int start = -1;
    int end = 0;
    boolean inBatch = false;
    String previous = "";
    for (int at = skipBlanks(0); at < text.length(); at = skipBlanks(at)) {
      int from = at;
      at = endOfToken(from);
      String token = text.substring(from, at);
      if (token.equals(";") && !inBatch) {
        if (start >= 0) {
          statements.add(text.substring(start, end));
        }
        start = -1;
        continue;
      }
      if (start < 0) {
        start = from;
        inBatch = token.equalsIgnoreCase("begin");
      } else if (previous.equalsIgnoreCase("apply") && token.equalsIgnoreCase("batch")) {
        inBatch = false;
      }
      previous = token;
      end = at;
    }
    if (start >= 0) {
      statements.add(text.substring(start, end));
      unterminated = true;
    }
    if (inBatch && unclosed == null) {
      unclosed = "a batch that has no APPLY BATCH";
    }
  }

  private int skipBlanks(int from) {
    int at = from;
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else if (text.startsWith("/*", at)) {
        at = after("*/", at + 2, "a comment");
      } else if (text.startsWith("--", at) || text.startsWith("//", at)) {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else {
        break;
      }
    }
    return at;
  }

  /** A doubled quote reads as one string's end and the next one's start, which cuts the same. */
  private int endOfToken(int from) {
    if (text.startsWith("'", from)) {
      return after("'", from + 1, "a string");
    } else if (text.startsWith("\"", from)) {
      return after("\"", from + 1, "a quoted name");
    } else if (text.startsWith("$$", from)) {
      return after("$$", from + 2, "a string");
    }
    int at = from;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || text.charAt(at) == '_')) {
      at++;
    }
    return Math.max(at, from + 1);
  }

  private int after(String closer, int from, String what) {
    int found = text.indexOf(closer, from);
    if (found < 0) {
      unclosed = what;
      return text.length();
    }
    return found + closer.length();
  }
}
