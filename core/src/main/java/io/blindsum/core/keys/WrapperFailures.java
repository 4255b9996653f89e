package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;

/** Turns whatever a wrapper throws into a failure that is fit to show. */
final class WrapperFailures {
  private WrapperFailures() {}

  /**
   * Of a foreign exception it gives the class alone, and keeps no cause, since the text could hold
   * a credential.
   */
  static BlindsumException of(String wrapper, Throwable thrown) {
    return thrown instanceof BlindsumException fit
        ? fit
        : new BlindsumException(wrapper + " failed with " + thrown.getClass().getName());
  }
}
