package io.blindsum.internal.rows;

import io.blindsum.core.BlindsumException;

/** Ends a job, where another failure would only be reported as the problem of one row. */
public final class JobAbortedException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  public JobAbortedException(String message) {
    super(message);
  }
}
