package io.blindsum.cli.internal;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverExecutionException;
import io.blindsum.cluster.ClusterException;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns an exception into the one message that a user sees. */
public final class Failures {
  private Failures() {}

  /** Returns the message. Of an unforeseen exception it gives no text, which could hold a value. */
  public static String describe(Throwable failure) {
    if (isWrapper(failure) && failure.getCause() != null) {
      return describe(failure.getCause());
    } else if (failure instanceof NoSuchFileException e) {
      return e.getFile() + " does not exist.";
    } else if (failure instanceof AccessDeniedException e) {
      return "No permission to use " + e.getFile() + ".";
    } else if (failure instanceof FileAlreadyExistsException e) {
      return e.getFile() + " exists already.";
    } else if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Give Java more, for example with BLINDSUM_JAVA_OPTS=-Xmx4g.";
    } else if (failure instanceof BlindsumException e) {
      return withCauseDescribed(e);
    } else if (failure instanceof DriverException) {
      return ConnectionFailures.inSession(failure).orElseGet(() -> messageOf(failure));
    } else if (failure instanceof ClusterException
        || failure instanceof IOException
        || failure instanceof LinkageError) {
      return messageOf(failure);
    }
    return "Unexpected "
        + failure.getClass().getName()
        + ", which is a bug in Blindsum. Set BLINDSUM_DEBUG=1 to see the details.";
  }

  /** The message of the deepest cause, where the driver's reflective set-up buries it. */
  static String rootMessage(Throwable failure) {
    return failure.getCause() == null ? messageOf(failure) : rootMessage(failure.getCause());
  }

  private static boolean isWrapper(Throwable failure) {
    return failure instanceof CompletionException
        || failure instanceof ExecutionException
        || failure instanceof UncheckedIOException
        || failure instanceof DriverExecutionException;
  }

  /** Where a message quotes the driver on a lost connection, puts ours in the quotation's place. */
  private static String withCauseDescribed(BlindsumException failure) {
    String message = messageOf(failure);
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      Optional<String> described = ConnectionFailures.inSession(cause);
      if (described.isPresent()) {
        String quoted = messageOf(cause);
        return message.replace(quoted + ".", quoted).replace(quoted, described.get());
      }
    }
    return message;
  }

  static String messageOf(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
