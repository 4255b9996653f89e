package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What to do with one statement's text. Immutable. */
public sealed interface Plan {

  /** Whether the statement reads or writes rows that have encrypted columns. */
  default boolean touchesProtectedTable() {
    return this instanceof Rewritten rewritten
        && (!rewritten.tables().isEmpty() || rewritten.mirror().isPresent());
  }

  /** Send the statement as it is. */
  enum Plain implements Plan {
    INSTANCE
  }

  /**
   * Send another text in the statement's place.
   *
   * @param markers the application's bind markers
   * @param variables those of them that no {@link Parameter.Passed} hands on, by index
   * @param tables the protected tables that the statement reads or writes
   * @param batch whether the text is a batch
   */
  record Rewritten(
      Template template,
      List<Term.Marker> markers,
      Map<Integer, Variable> variables,
      List<Guard> guards,
      Output output,
      List<ProtectedTable> tables,
      boolean batch,
      Optional<Mirror> mirror)
      implements Plan {
    /** What the application calls a table that the server names in a column definition. */
    public CqlIdentifier applicationName(CqlIdentifier keyspace, CqlIdentifier stored) {
      for (ProtectedTable table : tables) {
        if (table.keyspace().equals(keyspace) && table.name().equals(stored)) {
          return table.applicationName();
        }
      }
      return stored;
    }
  }
}
