package io.blindsum.internal.cql;

/**
 * One test in a WHERE or an IF clause.
 *
 * @param left a column, a part of one, a tuple of columns, or a call of {@code token} on columns
 * @param right for {@code IN} a marker or a list literal, and for {@code IS NOT} the null term
 */
public record Relation(Span span, Term left, Operator operator, Term right) {
  /** What a relation tests. */
  public enum Operator {
    EQUAL("="),
    NOT_EQUAL("!="),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    IN("IN"),
    CONTAINS("CONTAINS"),
    CONTAINS_KEY("CONTAINS KEY"),
    LIKE("LIKE"),
    IS_NOT("IS NOT"),
    /** {@code expr(index, right)}, which names no column: its left side is the null term. */
    INDEX_EXPRESSION("expr");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }

    public boolean isLowerBound() {
      return this == GREATER || this == GREATER_OR_EQUAL;
    }

    public boolean isUpperBound() {
      return this == LESS || this == LESS_OR_EQUAL;
    }

    /** Whether it compares by order. */
    public boolean isBound() {
      return isLowerBound() || isUpperBound();
    }

    public boolean isContains() {
      return this == CONTAINS || this == CONTAINS_KEY;
    }

    static Operator of(String symbol) {
      for (Operator operator : values()) {
        if (operator.symbol.equals(symbol)) {
          return operator;
        }
      }
      throw new IllegalArgumentException("Not an operator: " + symbol);
    }
  }
}
