package io.blindsum;

import com.datastax.oss.driver.api.core.DriverException;

/**
 * The server answered, but no right result can be made of the answer: a cell is damaged or under
 * another key, say, or a sum does not fit its type. The message names the column.
 */
public final class EncryptedResultException extends DriverException {
  private static final long serialVersionUID = 1L;

  public EncryptedResultException(String message) {
    super(message, null, null, true);
  }

  @Override
  public DriverException copy() {
    return new EncryptedResultException(String.valueOf(getMessage()));
  }
}
