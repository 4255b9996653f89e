package io.blindsum.cli.internal;

import io.blindsum.core.BlindsumException;
import org.jspecify.annotations.Nullable;

/** A session could not be opened, for a reason that lies with the nodes or the way to them. */
public final class CannotConnectException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  CannotConnectException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
