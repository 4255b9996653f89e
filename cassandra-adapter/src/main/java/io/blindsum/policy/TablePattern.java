package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code keyspace.table} name in CQL's case and quoting, where {@code *} is any text. */
final class TablePattern {
  // Cassandra allows only word characters in these names, quoted or not.
  private static final String PART = "(\"[\\w*]+\"|[\\w*]+)";
  private static final Pattern SYNTAX = Pattern.compile(PART + "\\." + PART);

  private final String keyspace;
  private final String table;
  private final Pattern pattern;

  private TablePattern(String keyspace, String table) {
    this.keyspace = keyspace;
    this.table = table;
    this.pattern = Pattern.compile((keyspace + "\\." + table).replaceAll("\\*+", "[^.]*"));
  }

  static TablePattern parse(String text) {
    Matcher matcher = SYNTAX.matcher(text.equals("*") ? "*.*" : text);
    if (!matcher.matches()) {
      throw new BlindsumException(
          "'" + text + "' is not a table's name: write \"keyspace.table\", in quotes");
    }
    return new TablePattern(
        CqlNames.parse(matcher.group(1)).asInternal(),
        CqlNames.parse(matcher.group(2)).asInternal());
  }

  /** Parses the name of a protected table, where only a whole keyspace may be {@code *}. */
  static TablePattern parseProtected(String text) {
    TablePattern name = parse(text);
    if (name.table.contains("*") || (name.keyspace.contains("*") && !name.isAnyKeyspace())) {
      throw new BlindsumException(
          "'" + text + "' must name one table; only its whole keyspace may be *");
    }
    return name;
  }

  boolean matches(CqlIdentifier keyspace, CqlIdentifier table) {
    return pattern.matcher(keyspace.asInternal() + "." + table.asInternal()).matches();
  }

  boolean isAnyKeyspace() {
    return keyspace.equals("*");
  }

  boolean isExact() {
    return !keyspace.contains("*") && !table.contains("*");
  }

  CqlIdentifier keyspace() {
    return CqlIdentifier.fromInternal(keyspace);
  }

  CqlIdentifier table() {
    return CqlIdentifier.fromInternal(table);
  }

  /** The same text for every spelling of one name. */
  @Override
  public String toString() {
    return quoted(keyspace) + "." + quoted(table);
  }

  private static String quoted(String part) {
    return part.equals(part.toLowerCase(Locale.ROOT)) ? part : '"' + part + '"';
  }
}
