package io.blindsum.privatequery.internal.query;

import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserTokenManager;
import net.sf.jsqlparser.parser.SimpleCharStream;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;

/**
 * JSqlParser's lexer, held to standard SQL. By itself it takes two blank lines for a semicolon, and
 * guesses where a string ends if that has a backslash before a quote. Not thread-safe.
 */
final class Lexer extends CCJSqlParserTokenManager {
  /** Takes the place of a backslash while the text is cut up, so the text must not have it. */
  static final char RESERVED = '\0';

  private Lexer(String sql) {
    super(new SimpleCharStream(new StringProvider(sql.replace('\\', RESERVED)), 1, 1));
  }

  /**
   * A parser that is built on a lexer fails to find its settings, so this one is given it later.
   */
  static CCJSqlParser newParser(String sql) {
    CCJSqlParser parser = new CCJSqlParser(new StringProvider(sql));
    parser.ReInit(new Lexer(sql));
    return parser;
  }

  @Override
  public Token getNextToken() {
    Token token = super.getNextToken();
    while (token.kind == ST_SEMICOLON && token.image.isBlank()) {
      token = super.getNextToken();
    }
    token.image = token.image.replace(RESERVED, '\\');
    return token;
  }
}
