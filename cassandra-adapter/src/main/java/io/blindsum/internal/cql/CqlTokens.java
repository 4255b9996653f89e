package io.blindsum.internal.cql;

import io.blindsum.internal.cql.grammar.CqlLexer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CodePointBuffer;
import org.antlr.v4.runtime.CodePointCharStream;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** A statement's tokens, checked against the limits, and its text without comments. */
public final class CqlTokens {
  private final List<Token> tokens = new ArrayList<>();
  private final int[] starts;
  private final String text;

  CqlTokens(String source) {
    if (source.length() > CqlParser.MAX_LENGTH) {
      throw new CqlSyntaxException(
          "The statement is longer than " + CqlParser.MAX_LENGTH + " characters");
    }
    read(source);
    starts = new int[tokens.size()];
    StringBuilder joined = new StringBuilder(source.length());
    int end = 0;
    for (int i = 0; i < starts.length - 1; i++) {
      Token token = tokens.get(i);
      if (i > 0 && token.getStartIndex() > end) {
        joined.append(' ');
      }
      starts[i] = joined.length();
      end = token.getStopIndex() + 1;
      joined.append(source, token.getStartIndex(), end);
    }
    text = joined.toString();
  }

  /** A lexer over UTF-16 units, not code points, so that token indexes are string indexes. */
  public static CqlLexer lexerOf(String source) {
    CharBuffer units = CharBuffer.wrap(source.toCharArray());
    CqlLexer lexer = new CqlLexer(CodePointCharStream.fromBuffer(CodePointBuffer.withChars(units)));
    lexer.removeErrorListeners();
    return lexer;
  }

  private void read(String source) {
    CqlLexer lexer = lexerOf(source);
    int brackets = 0;
    int types = 0;
    int previous = Token.INVALID_TYPE;
    while (previous != Token.EOF) {
      Token token = lexer.nextToken();
      switch (token.getType()) {
        case CqlLexer.OPEN, CqlLexer.OPEN_BRACKET, CqlLexer.OPEN_BRACE, CqlLexer.INDEX_EXPRESSION ->
            brackets++;
        case CqlLexer.CLOSE, CqlLexer.CLOSE_BRACKET, CqlLexer.CLOSE_BRACE ->
            brackets = Math.max(0, brackets - 1);
        case CqlLexer.LESS -> types += takesTypeArguments(previous) ? 1 : 0;
        case CqlLexer.GREATER -> types = Math.max(0, types - 1);
        case CqlLexer.AND -> types = 0; // the < was a comparison, of a column named like a type
        case CqlLexer.INVALID ->
            throw new CqlSyntaxException(
                token, "a stray character, or a string, name or comment that does not end");
        default -> {}
      }
      if (brackets + types > CqlParser.MAX_NESTING) {
        throw CqlParser.tooDeep(token);
      }
      if (tokens.size() > CqlParser.MAX_TOKENS) {
        throw new CqlSyntaxException(
            "The statement has more than " + CqlParser.MAX_TOKENS + " tokens");
      }
      tokens.add(token);
      previous = token.getType();
    }
  }

  private static boolean takesTypeArguments(int token) {
    return switch (token) {
      case CqlLexer.LIST, CqlLexer.SET, CqlLexer.MAP -> true;
      case CqlLexer.TUPLE, CqlLexer.VECTOR, CqlLexer.FROZEN -> true;
      default -> false;
    };
  }

  CommonTokenStream stream() {
    return new CommonTokenStream(new ListTokenSource(tokens));
  }

  String text() {
    return text;
  }

  Span span(ParserRuleContext rule) {
    return span(rule.getStart(), rule.getStop());
  }

  Span span(Token first, Token last) {
    int length = last.getStopIndex() - last.getStartIndex() + 1;
    return new Span(starts[first.getTokenIndex()], starts[last.getTokenIndex()] + length);
  }
}
