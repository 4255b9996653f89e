package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.QualifiedName;
import java.util.Set;

/**
 * A statement that changes the schema in a way that records must follow. Its plan depends on the
 * records as they are, so it is made again from a fresh schema just before it is sent.
 */
public sealed interface SchemaChange {

  /** The statement leaves the records right by itself. */
  record Complete() implements SchemaChange {}

  /**
   * ALTER TABLE, after which the table's record is brought up to date.
   *
   * @param added the columns that the table did not have before
   */
  record OfTable(QualifiedName stored, Set<CqlIdentifier> added) implements SchemaChange {}

  /** ALTER TYPE, after which the records that had the type's fields get its new ones. */
  record OfType(CqlIdentifier keyspace, CqlIdentifier type, TypeRecord before)
      implements SchemaChange {}
}
