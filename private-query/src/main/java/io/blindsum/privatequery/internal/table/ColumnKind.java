package io.blindsum.privatequery.internal.table;

/** What a column holds, and so what its codes mean. */
public enum ColumnKind {
  /** The value times ten to the column's scale. */
  NUMBER,
  /** Days since 1970. */
  DATE,
  /** The rank in the column's dictionary or, if it has none, a hash. */
  TEXT,
  /** 0 or 1. */
  BOOLEAN
}
