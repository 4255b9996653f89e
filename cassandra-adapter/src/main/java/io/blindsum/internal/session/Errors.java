package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import io.blindsum.RefusedStatementException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlSyntaxException;

/** Gives our failures the driver's exception types, which applications already handle. */
final class Errors {
  private Errors() {}

  /** A failure from before the statement was sent, as the application must see it. */
  static Throwable translate(Throwable error) {
    if (error instanceof CqlSyntaxException) {
      return new SyntaxError(null, error.getMessage());
    }
    return error instanceof BlindsumException
        ? new RefusedStatementException(String.valueOf(error.getMessage()))
        : error;
  }

  /** Adds to the server's complaint about a batch's size that encryption may be the cause. */
  static Throwable explainBatchSize(Throwable error) {
    if (error instanceof InvalidQueryException invalid
        && String.valueOf(invalid.getMessage()).startsWith("Batch too large")) {
      InvalidQueryException explained =
          new InvalidQueryException(
              invalid.getCoordinator(),
              invalid.getMessage()
                  + ": encryption makes values larger, and a batch is never split. Put fewer"
                  + " statements in it, or raise the server's batch_size_fail_threshold");
      explained.setExecutionInfo(invalid.getExecutionInfo());
      return explained;
    }
    return error;
  }
}
