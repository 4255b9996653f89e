package io.blindsum.internal.plan;

/** Where an aggregate's rows are folded. */
public enum Side {
  SERVER,
  CLIENT,
  /** Whichever proves quicker, for each split. */
  EITHER
}
