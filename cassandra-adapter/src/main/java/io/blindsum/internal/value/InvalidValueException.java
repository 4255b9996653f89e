package io.blindsum.internal.value;

import io.blindsum.core.BlindsumException;

/**
 * A value or a type that Cassandra would reject. The message never holds the value, and there is
 * never a cause, since the JDK's and Jackson's exceptions quote their input.
 */
public final class InvalidValueException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  public InvalidValueException(String message) {
    super(message);
  }
}
