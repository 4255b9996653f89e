package io.blindsum.internal.plan;

import java.util.List;

/** What to do with one statement's text. Each kind has one handler in the engine. Immutable. */
public sealed interface Plan {
  /** The values that must be checked each time that the statement runs. */
  BlobValues blobValues();

  /** The parts of an IF clause that only the client can evaluate. */
  default List<ClientCondition> conditions() {
    return List.of();
  }

  /** Whether the statement reads or writes encrypted columns, or can change a table's record. */
  default boolean touchesProtectedTable() {
    return this instanceof Mirrored
        || this instanceof Definition
        || (this instanceof Rewritten plan && !plan.rewrite().tables().isEmpty());
  }

  /** Send the statement as it is. */
  record Plain(BlobValues blobValues) implements Plan {}

  /** Send another text in the statement's place. */
  sealed interface Rewritten extends Plan {
    Rewrite rewrite();

    @Override
    default BlobValues blobValues() {
      return rewrite().blobValues();
    }
  }

  /** A SELECT whose rows are the result, once their cells are opened. */
  record Read(Rewrite rewrite) implements Rewritten {}

  /** A SELECT of rows that the client filters, or computes the result from. */
  record ClientRead(Rewrite rewrite, ClientSelect select) implements Rewritten {}

  /** A statement that is sent once, with its values sealed. */
  record Write(Rewrite rewrite) implements Rewritten {}

  /** A write whose IF clause only the client can evaluate. */
  record Conditional(Rewrite rewrite, List<ClientCondition> conditions) implements Rewritten {}

  /**
   * A write to the old table of a migration, which the new table must get too.
   *
   * @param conditions those on the old table's cells that only the client can evaluate
   */
  record Mirrored(Rewrite rewrite, List<ClientCondition> conditions, Mirror mirror)
      implements Rewritten {}

  /** A SELECT that is run in splits. Its template is prepared to learn types, and never run. */
  record Aggregate(Rewrite rewrite, AggregateSelect select) implements Rewritten {}

  /** A change of the schema that tables' records must follow. */
  record Definition(Rewrite rewrite, SchemaChange change) implements Rewritten {}
}
