package io.blindsum.cluster;

/** A local node could not be started or stopped. The message is fit to show a user. */
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ClusterException(String message) {
    super(message);
  }

  ClusterException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
