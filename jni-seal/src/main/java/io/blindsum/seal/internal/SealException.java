package io.blindsum.seal.internal;

import io.blindsum.core.BlindsumException;

/** A C++ exception, as the native library throws it into Java. It never holds a value or a key. */
final class SealException extends BlindsumException {
  private static final long serialVersionUID = 1L;

  SealException(String reason) {
    super("Microsoft SEAL refused the operation: " + reason);
  }
}
