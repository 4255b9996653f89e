package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;

/** A partial sum has reached a limit on its size. Nothing is wrong with its cells. */
public final class SumTooLargeException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  public SumTooLargeException(String message) {
    super(message);
  }
}
