package io.blindsum.privatequery.internal.plan;

/** A node of the boolean circuit over indicators. Immutable. */
sealed interface Gate {
  /** The indicators of a mapping, by its place in the request. */
  record Indicator(int mapping) implements Gate {}

  enum Connective {
    /** a b */
    AND,
    /** a + b - a b */
    OR,
    /** a + b, where the two cannot both hold */
    EITHER
  }

  record Pair(Connective operator, Gate left, Gate right) implements Gate {}
}
