package io.blindsum.internal.cql;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.grammar.CqlLexer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names as CQL spells them. */
public final class CqlNames {
  private static final Pattern NAME = Pattern.compile("[a-zA-Z]\\w*+|\"(?:[^\"]++|\"\")++\"");

  private CqlNames() {}

  /** Whether a text is one name, bare or in quotes. A reserved word counts as one. */
  public static boolean isName(String written) {
    return NAME.matcher(written).matches();
  }

  /**
   * The name as it must stand in a statement. Unlike the driver's own method, this also quotes
   * names that would be read as a constant, such as {@code true} and the duration {@code p1d}.
   */
  public static String cql(CqlIdentifier name) {
    String bare = name.asCql(true);
    if (bare.startsWith("\"")) {
      return bare;
    }
    int token = CqlTokens.lexerOf(bare).nextToken().getType();
    boolean constant =
        token == CqlLexer.BOOLEAN || token == CqlLexer.DURATION || token == CqlLexer.FLOAT;
    return constant ? name.asCql(false) : bare;
  }

  /** {@code keyspace.name} as it must stand in a statement. */
  public static String cql(CqlIdentifier keyspace, CqlIdentifier name) {
    return cql(keyspace) + "." + cql(name);
  }

  /** A text as a string constant. */
  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Reads a name as written: quotes keep its case, and without them it is lower-cased. */
  public static CqlIdentifier parse(String written) {
    boolean quoted = written.length() > 1 && written.startsWith("\"") && written.endsWith("\"");
    return CqlIdentifier.fromInternal(
        quoted
            ? written.substring(1, written.length() - 1).replace("\"\"", "\"")
            : written.toLowerCase(Locale.ROOT));
  }

  /** Puts each name into a format, such as {@code "%s = ?"}, and joins the results. */
  public static String list(List<CqlIdentifier> names, String format, String separator) {
    return names.stream().map(name -> format.formatted(cql(name))).collect(joining(separator));
  }
}
