package io.blindsum.privatequery.internal.wire;

import io.blindsum.core.BlindsumException;

/** A request that the provider will not serve, with the HTTP status that says why. */
public final class Rejection extends BlindsumException {
  public static final int MALFORMED = 400;
  public static final int UNAUTHORIZED = 401;
  public static final int NOT_FOUND = 404;
  public static final int WRONG_METHOD = 405;
  public static final int STALE_METADATA = 409;
  public static final int NO_LENGTH = 411;
  public static final int UNKNOWN_KEYS = 412;
  public static final int TOO_LARGE = 413;
  public static final int UNANSWERABLE = 422;
  public static final int BUSY = 429;
  public static final int FAILED = 500;
  public static final int STOPPED = 503;

  private static final long serialVersionUID = 1L;

  private final int status;

  public Rejection(int status, String message) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }
}
