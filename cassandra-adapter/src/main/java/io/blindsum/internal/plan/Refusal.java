package io.blindsum.internal.plan;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.InvalidValueException;

/** A statement that cannot be made right. The message gives the reason and a way out. */
public class Refusal extends BlindsumException {
  private static final long serialVersionUID = 1L;

  public Refusal(String message) {
    super(message);
  }

  /** A refusal whose message starts with the column's name. */
  public Refusal(ProtectedColumn column, String reason) {
    this(column.label() + " is encrypted, " + reason);
  }

  /** A value that does not fit the column with this label. */
  public static Refusal invalidValue(String label, InvalidValueException problem) {
    return new Refusal("Invalid value for " + label + ": " + problem.getMessage());
  }
}
