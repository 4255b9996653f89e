package io.blindsum.privatequery.route;

/** A way to answer a private query. Every route gives the same result and hides the same things. */
public enum Route {
  /** The cheaper of the other two, judged by the table's metadata and the query's shape alone. */
  AUTO,

  /**
   * Adds up the rows that agree on every filtered column, and contracts that table with encrypted
   * vectors. Its work grows with the product of those columns' dictionaries, not with the rows.
   */
  CONTRACTION,

  /** The protocol of the HADES paper. Its work grows with the rows, and it needs no dictionary. */
  PUBLISHED
}
