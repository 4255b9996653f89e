package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.grammar.CqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/**
 * The words, constants and signs of a statement that does not parse, by their positions. A position
 * outside the statement matches nothing. Immutable.
 */
public final class CqlWords {
  /** Signs that Cassandra 5 lacks, and that start no string, name or comment in any dialect. */
  private static final Set<String> OTHER_SIGNS = Set.of("!", "&", "|", "^", "~", "@");

  /** An escape of other dialects, or what a lost quote would turn into part of a string. */
  private static final Pattern DOUBTFUL_STRING =
      Pattern.compile("^\\$|\\\\|\\b(?:from|into|update)\\b", Pattern.CASE_INSENSITIVE);

  private final List<Token> tokens;
  private final List<String> spellings;
  private final boolean doubtful;

  private CqlWords(List<Token> tokens, boolean doubtful) {
    this.tokens = tokens;
    this.spellings = tokens.stream().map(CqlWords::spelling).toList();
    this.doubtful = doubtful;
  }

  /** Empty if the text is past a limit, or has a stray character or something that does not end. */
  public static Optional<CqlWords> of(String text) {
    if (text.length() > CqlParser.MAX_LENGTH) {
      return Optional.empty();
    }
    CqlLexer lexer = CqlTokens.lexerOf(text);
    List<Token> tokens = new ArrayList<>();
    boolean doubtful = false;
    int end = 0;
    int depth = 0;
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      depth = Math.max(0, depth + nestingOf(spelling(token)));
      if (tokens.size() == CqlParser.MAX_TOKENS
          || depth > CqlParser.MAX_NESTING
          || (token.getType() == CqlLexer.INVALID && !OTHER_SIGNS.contains(token.getText()))) {
        return Optional.empty();
      }
      doubtful |=
          !text.substring(end, token.getStartIndex()).isBlank()
              || ((token.getType() == CqlLexer.STRING || token.getType() == CqlLexer.QUOTED_NAME)
                  && DOUBTFUL_STRING.matcher(token.getText()).find());
      end = token.getStopIndex() + 1;
      tokens.add(token);
    }
    return Optional.of(new CqlWords(tokens, doubtful || !text.substring(end).isBlank()));
  }

  /** What would stand {@link #at} a text's first position. It reads no further. */
  public static String first(String text) {
    return spelling(CqlTokens.lexerOf(text).nextToken());
  }

  private static String spelling(Token token) {
    return switch (token.getType()) {
      case CqlLexer.STRING -> "'";
      case CqlLexer.HEX -> "0x";
      case CqlLexer.INDEX_EXPRESSION -> "(";
      default -> token.getText().toLowerCase(Locale.ROOT);
    };
  }

  private static int nestingOf(String spelling) {
    return switch (spelling) {
      case "(", "[", "{" -> 1;
      case ")", "]", "}" -> -1;
      default -> 0;
    };
  }

  public int size() {
    return tokens.size();
  }

  /** Whether there is a comment or a string whose end another server might see elsewhere. */
  public boolean hasDoubtfulQuoting() {
    return doubtful;
  }

  /** What stands at a position, in lower case. Any string is {@code '}, and any blob {@code 0x}. */
  public String at(int position) {
    return position >= 0 && position < size() ? spellings.get(position) : "";
  }

  /** Whether one of these stands {@link #at} a position. */
  public boolean is(int position, String... choices) {
    return List.of(choices).contains(at(position));
  }

  /** Whether a bare word or a quoted name stands at a position. */
  public boolean isName(int position) {
    return CqlNames.isName(at(position));
  }

  public CqlIdentifier name(int position) {
    return CqlNames.parse(tokens.get(position).getText());
  }

  /** The stretch of the text that a position takes. */
  public Span span(int position) {
    Token token = tokens.get(position);
    return new Span(token.getStartIndex(), token.getStopIndex() + 1);
  }

  /** The line and column of a position, by which a message can point without quoting. */
  public String place(int position) {
    Token token = tokens.get(position);
    return "line " + token.getLine() + ":" + token.getCharPositionInLine();
  }

  /** Where each item starts in the brackets that open here, and then where they close. */
  public List<Integer> items(int open) {
    List<Integer> places = new ArrayList<>(List.of(open + 1));
    int position = open + 1;
    for (int depth = 1; position < size(); position++) {
      depth += nestingOf(at(position));
      if (depth == 0) {
        break;
      } else if (depth == 1 && is(position, ",")) {
        places.add(position + 1);
      }
    }
    places.add(position);
    return places;
  }

  /** The positions of the bind markers, in order. */
  public List<Integer> markers() {
    List<Integer> markers = new ArrayList<>();
    int braces = 0;
    for (int i = 0; i < size(); i++) {
      braces += is(i, "{") ? 1 : is(i, "}") ? -1 : 0;
      // Between braces, a colon after a key is no marker.
      if (is(i, "?")
          || (is(i, ":") && isName(i + 1) && (braces == 0 || is(i - 1, "{", "(", "[", ",", ":")))) {
        markers.add(i);
      }
    }
    return markers;
  }
}
