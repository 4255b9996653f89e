package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.util.List;

/**
 * What the server must evaluate before a write can be sealed, since the row's key depends on it. It
 * is all of plain columns.
 */
public record KeyLookup(List<ServerTerm> terms, List<JsonKey> jsonKeys) {
  /** A term, and the selector that gives its value. */
  public record ServerTerm(Term term, Template selector) {}

  /**
   * JSON that gives a column of the key, and so may have a timestamp in the server's time zone.
   *
   * @param type what the column's JSON is read as
   * @param inDocument whether {@code json} is the document of an INSERT, with the column in it
   */
  public record JsonKey(
      ProtectedTable table, CqlIdentifier column, DataType type, Term json, boolean inDocument) {}

  public boolean isEmpty() {
    return terms.isEmpty() && jsonKeys.isEmpty();
  }

  /**
   * The statement that evaluates some selectors, on one row that every role may read. In a table of
   * the keyspace {@code system}, Cassandra 4.1 would find each function twice and call it
   * ambiguous.
   */
  public static Template select(List<Template> selectors) {
    return new Template(
        selectors.stream()
            .map(Template::text)
            .collect(
                joining(
                    ", ",
                    "SELECT ",
                    " FROM system_schema.keyspaces WHERE keyspace_name = 'system'")),
        selectors.stream().flatMap(each -> each.parameters().stream()).toList());
  }

  /** The statement that evaluates the terms. */
  public Template selectTerms() {
    return select(terms.stream().map(ServerTerm::selector).toList());
  }
}
