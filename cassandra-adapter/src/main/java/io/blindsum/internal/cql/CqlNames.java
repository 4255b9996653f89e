package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.grammar.CqlLexer;
import java.util.Locale;
import org.antlr.v4.runtime.CharStreams;

/** Names as CQL spells them. */
public final class CqlNames {
  private CqlNames() {}

  /**
   * The name as it must stand in a statement. Unlike the driver's own method, this also quotes
   * names that would be read as a constant, such as {@code true} and the duration {@code p1d}.
   */
  public static String cql(CqlIdentifier name) {
    String bare = name.asCql(true);
    if (bare.startsWith("\"")) {
      return bare;
    }
    int token = new CqlLexer(CharStreams.fromString(bare)).nextToken().getType();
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
}
