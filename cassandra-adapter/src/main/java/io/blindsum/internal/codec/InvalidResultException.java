package io.blindsum.internal.codec;

import io.blindsum.core.BlindsumException;

/** A failure after something was sent, which a front must not report as a refusal. */
public final class InvalidResultException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  public InvalidResultException(String message) {
    super(message);
  }
}
