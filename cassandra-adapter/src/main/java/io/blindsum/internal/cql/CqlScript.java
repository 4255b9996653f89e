package io.blindsum.internal.cql;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.grammar.CqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * CQL text, cut into statements at each semicolon outside a string, a quoted name, a comment, a
 * batch and a transaction. Comments around a statement are dropped. Immutable.
 */
public final class CqlScript {
  /** The lexer gives one of these alone only if nothing closes it. */
  private static final Map<String, String> OPENERS =
      Map.of("'", "a string", "$$", "a string", "\"", "a quoted name", "/*", "a comment");

  private final List<String> statements = new ArrayList<>();
  private @Nullable String unclosed;
  private boolean unterminated;

  public CqlScript(String text) {
    split(text);
  }

  /** Whether a shell may run the text, or should wait for more lines. */
  public boolean isComplete() {
    return unclosed == null && !unterminated;
  }

  /** The statements, without their semicolons. The last one needs none. */
  public List<String> statements() {
    if (unclosed != null) {
      throw new BlindsumException("The CQL ends inside " + unclosed + ". None of it was run.");
    }
    return List.copyOf(statements);
  }

  private void split(String text) {
    int start = -1;
    int end = 0;
    boolean inBatch = false;
    String previous = "";
    // A comment to the end of the line needs that end.
    CqlLexer lexer = CqlTokens.lexerOf(text + "\n");
    for (Token token = lexer.nextToken();
        unclosed == null && token.getType() != Token.EOF;
        token = lexer.nextToken()) {
      if (token.getType() == CqlLexer.INVALID) {
        unclosed =
            OPENERS.get(text.startsWith("$$", token.getStartIndex()) ? "$$" : token.getText());
      }
      if (token.getText().equals(";") && !inBatch) {
        if (start >= 0) {
          statements.add(text.substring(start, end));
        }
        start = -1;
      } else if (!token.getText().isBlank()) {
        if (start < 0) {
          start = token.getStartIndex();
          inBatch = token.getType() == CqlLexer.BEGIN;
        }
        inBatch &= !closesBatch(previous, token.getText());
        previous = token.getText();
        end = token.getStopIndex() + 1;
      }
    }
    if (start >= 0) {
      statements.add(text.substring(start, end));
      unterminated = true;
    }
    if (inBatch && unclosed == null) {
      unclosed = "a batch that has no APPLY BATCH";
    }
  }

  private static boolean closesBatch(String previous, String word) {
    return (previous.equalsIgnoreCase("apply") && word.equalsIgnoreCase("batch"))
        || (previous.equalsIgnoreCase("commit") && word.equalsIgnoreCase("transaction"));
  }
}
