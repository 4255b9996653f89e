package io.blindsum.internal.cql;

import io.blindsum.core.BlindsumException;
import org.antlr.v4.runtime.Token;

/**
 * Text that is not CQL, or is past a limit. The message gives a place and never quotes the text.
 */
public final class CqlSyntaxException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  CqlSyntaxException(String problem) {
    super(problem + ". Nothing was sent, since the statement might hold a protected value");
  }

  CqlSyntaxException(Token place, String problem) {
    this("line " + place.getLine() + ":" + place.getCharPositionInLine() + " " + problem);
  }
}
