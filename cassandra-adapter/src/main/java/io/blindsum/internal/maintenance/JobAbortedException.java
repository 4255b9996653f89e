package io.blindsum.internal.maintenance;

import io.blindsum.core.BlindsumException;

/** Ends a job, where another failure would only be reported as the problem of one row. */
final class JobAbortedException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  JobAbortedException(String message) {
    super(message);
  }
}
