package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What to do with one statement's text. Immutable. */
public sealed interface Plan {

  /** The values that must be checked each time that the statement runs. */
  BlobValues blobValues();

  /** Whether the statement reads or writes encrypted columns, or can change a table's record. */
  default boolean touchesProtectedTable() {
    return this instanceof Rewritten rewritten
        && (!rewritten.tables().isEmpty()
            || rewritten.mirror().isPresent()
            || rewritten.schemaChange().isPresent());
  }

  /** Send the statement as it is. */
  record Plain(BlobValues blobValues) implements Plan {
    /** The plan of a statement whose values need no check. */
    public static final Plain INSTANCE = new Plain(BlobValues.NONE);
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
      List<ClientCondition> guards,
      ResultCells output,
      List<ProtectedTable> tables,
      boolean batch,
      Optional<Mirror> mirror,
      BlobValues blobValues,
      Optional<SchemaChange> schemaChange)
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
