package io.blindsum.proxy.internal.cluster;

/** The cluster has turned a login down. */
public final class LoginRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LoginRejectedException() {
    super("Provided username and/or password are incorrect", null, false, false);
  }
}
