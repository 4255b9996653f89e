package io.blindsum.internal.cql;

import io.blindsum.internal.cql.grammar.CqlGrammar;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses one CQL statement. Thread-safe. */
public final class CqlParser {
  /** The most characters in a statement; Cassandra's default limit on a request is no higher. */
  public static final int MAX_LENGTH = 16 * 1024 * 1024;

  /** The most tokens in a statement. */
  public static final int MAX_TOKENS = 500_000;

  /** How deep brackets and types may nest. */
  public static final int MAX_NESTING = 64;

  /** How deep an expression may be, where each operator, sign, hint and bracket is one level. */
  public static final int MAX_EXPRESSION_DEPTH = 256;

  /** Room for the deepest brackets, at five rules a level, and for a chain of signs or hints. */
  private static final int MAX_RULE_DEPTH = 5 * MAX_NESTING + MAX_EXPRESSION_DEPTH;

  private CqlParser() {}

  /**
   * Parses a statement.
   *
   * @throws CqlSyntaxException if it is not CQL 5, or is past one of this class's limits
   */
  public static ParsedCql parse(String cql) {
    CqlTokens tokens = new CqlTokens(cql);
    CqlGrammar.RootContext root;
    try {
      root = new BoundedGrammar(tokens.stream(), PredictionMode.SLL).root();
    } catch (ParseCancellationException quickModeFailed) {
      root = parseExactly(tokens);
    }
    TermReader terms = new TermReader(tokens, root);
    Command command = new CommandReader(tokens, terms).read(root.statement());
    return new ParsedCql(tokens.text(), command, terms.markers());
  }

  @SuppressWarnings("UnusedException") // ANTLR's exception can quote the text
  private static CqlGrammar.RootContext parseExactly(CqlTokens tokens) {
    CqlGrammar grammar = new BoundedGrammar(tokens.stream(), PredictionMode.LL);
    try {
      return grammar.root();
    } catch (ParseCancellationException e) {
      Token place =
          e.getCause() instanceof RecognitionException cause
              ? cause.getOffendingToken()
              : grammar.getCurrentToken();
      throw new CqlSyntaxException(
          place, place.getType() == Token.EOF ? "the statement ends too soon" : "is not valid CQL");
    }
  }

  static CqlSyntaxException tooDeep(Token place) {
    return new CqlSyntaxException(
        place,
        "nests too deeply: the limits are %s brackets and %s levels of an expression"
            .formatted(MAX_NESTING, MAX_EXPRESSION_DEPTH));
  }

  /** The generated parser, made to stop at the first error and before the stack runs out. */
  private static final class BoundedGrammar extends CqlGrammar {
    private int depth;

    BoundedGrammar(TokenStream input, PredictionMode mode) {
      super(input);
      removeErrorListeners();
      setErrorHandler(new BailErrorStrategy());
      getInterpreter().setPredictionMode(mode);
    }

    @Override
    public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
      if (++depth > MAX_RULE_DEPTH) {
        throw tooDeep(getCurrentToken());
      }
      super.enterRule(rule, state, ruleIndex);
    }

    @Override
    public void exitRule() {
      depth--;
      super.exitRule();
    }
  }
}
