package io.blindsum.core;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is fit to show a user: it names the cause, and never holds a plaintext
 * value or a key.
 */
public class BlindsumException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BlindsumException(String message) {
    super(message);
  }

  public BlindsumException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
