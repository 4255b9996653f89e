package io.blindsum.proxy.internal.protocol;

/** A client has broken the protocol. The message quotes nothing that it sent. */
public final class MalformedFrameException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedFrameException(String message) {
    super(message, null, false, false);
  }
}
