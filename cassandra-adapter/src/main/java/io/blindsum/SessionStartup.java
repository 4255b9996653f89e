package io.blindsum;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.BouncyCastleVersion;
import io.blindsum.internal.driver.version.DriverVersion;
import java.util.function.Supplier;

/** What every way to an {@link EncryptedSession} does first, and what it does if it fails. */
final class SessionStartup {
  private SessionStartup() {}

  /** Must run before any class is loaded that needs the libraries to be recent. */
  static void requireLibraries() {
    DriverVersion.require();
    BouncyCastleVersion.require();
  }

  /** If {@code wrapping} fails, closes {@code plain}, whose threads would keep the JVM alive. */
  static EncryptedSession wrapOrClose(CqlSession plain, Supplier<EncryptedSession> wrapping) {
    if (plain instanceof EncryptedSession) {
      // It stays open, since it works and the application may be using it.
      throw new BlindsumException("This session is encrypted already. Wrap a plain one");
    }
    try {
      requireLibraries();
      return wrapping.get();
    } catch (Throwable failure) {
      try {
        close(plain);
      } catch (RuntimeException closeFailure) {
        failure.addSuppressed(closeFailure);
      }
      throw failure;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the caller gets the first failure
  private static void close(CqlSession plain) {
    try {
      BlockingOperation.checkNotDriverThread();
    } catch (IllegalStateException mayNotWait) {
      plain.closeAsync();
      return;
    }
    plain.close();
  }
}
