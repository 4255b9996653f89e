package io.blindsum;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;

/**
 * A statement that the session would not send. It is an {@link InvalidQueryException}, as the
 * server's own refusals are, but has no coordinator and no execution info. The message gives the
 * reason and a way out, and never holds the value of an encrypted column.
 */
public final class RefusedStatementException extends InvalidQueryException {
  private static final long serialVersionUID = 1L;

  public RefusedStatementException(String message) {
    super(null, message);
  }

  @Override
  public DriverException copy() {
    return new RefusedStatementException(String.valueOf(getMessage()));
  }
}
