package io.blindsum.internal.plan;

import io.blindsum.internal.cql.QualifiedName;

/** A refusal that rests on the definition of a plain table, which the driver may not follow. */
public final class PlainTableMismatch extends SchemaMismatch {
  private static final long serialVersionUID = 1L;

  private final transient QualifiedName table;

  PlainTableMismatch(QualifiedName table, String message) {
    super(message);
    this.table = table;
  }

  public QualifiedName table() {
    return table;
  }
}
