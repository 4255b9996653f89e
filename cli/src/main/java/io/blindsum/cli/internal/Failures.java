package io.blindsum.cli.internal;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverExecutionException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import io.blindsum.cluster.ClusterException;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLException;

/** Turns an exception into the one message that a user sees. */
public final class Failures {
  private static final int MOST_CAUSES = 50;

  private Failures() {}

  /** Returns the message. Of an unforeseen exception it gives no text, which could hold a value. */
  public static String describe(Throwable failure) {
    if (isWrapper(failure) && failure.getCause() != null) {
      return describe(failure.getCause());
    } else if (failure instanceof AllNodesFailedException e && !e.getAllErrors().isEmpty()) {
      return describeNodes(e);
    } else if (failure instanceof NoSuchFileException e) {
      return e.getFile() + " does not exist.";
    } else if (failure instanceof AccessDeniedException e) {
      return "No permission to use " + e.getFile() + ".";
    } else if (failure instanceof FileAlreadyExistsException e) {
      return e.getFile() + " exists already.";
    } else if (failure instanceof OutOfMemoryError) {
      return "Out of memory. Give Java more, for example with BLINDSUM_JAVA_OPTS=-Xmx4g.";
    } else if (failure instanceof BlindsumException
        || failure instanceof ClusterException
        || failure instanceof DriverException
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

  private static String describeNodes(AllNodesFailedException failure) {
    List<String> addresses = new ArrayList<>();
    List<Throwable> causes = new ArrayList<>();
    failure
        .getAllErrors()
        .forEach(
            (node, errors) -> {
              addresses.add(node.getEndPoint().toString().replaceFirst("^.*/", ""));
              errors.forEach(error -> collect(error, causes));
            });
    String where = "Cassandra at " + String.join(", ", addresses);
    for (Throwable cause : causes) {
      if (cause instanceof CoordinatorException) {
        return messageOf(cause);
      } else if (cause instanceof AuthenticationException) {
        return "Cannot log in to %s. Check datastax-java-driver.advanced.auth-provider in the config. %s"
            .formatted(where, messageOf(cause));
      } else if (cause instanceof SSLException) {
        return "TLS with %s failed. Check datastax-java-driver.advanced.ssl-engine-factory in the config: %s"
            .formatted(where, rootMessage(cause));
      } else if (cause instanceof ConnectException) {
        return "Cannot reach %s. Check --contact, or run 'blindsum cluster start' for a local node."
            .formatted(where);
      }
    }
    String reason = causes.isEmpty() ? messageOf(failure) : rootMessage(causes.get(0));
    return "Cannot reach %s: %s. If it needs TLS, set that up in the config."
        .formatted(where, reason);
  }

  private static void collect(Throwable failure, List<Throwable> causes) {
    if (causes.size() < MOST_CAUSES) {
      causes.add(failure);
      if (failure.getCause() != null) {
        collect(failure.getCause(), causes);
      }
      for (Throwable suppressed : failure.getSuppressed()) {
        collect(suppressed, causes);
      }
    }
  }

  private static String messageOf(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }
}
