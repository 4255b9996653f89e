package io.blindsum.policy;

/** The value of a table's key {@code migration}. */
enum MigrationStage {
  /** The key is absent. */
  NONE,
  DUAL_WRITE,
  READ_NEW
}
