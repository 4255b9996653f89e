package io.blindsum.proxy.internal.statement;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.error.Unavailable;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.InvalidQueries;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.proxy.internal.cluster.ErrorAnswer;
import io.blindsum.proxy.internal.protocol.ClientReply;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each failure the error that Cassandra would. A node's own errors stay as they are. */
public final class ErrorReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

  private ErrorReplies() {}

  public static ClientReply of(Throwable wrapped) {
    Throwable failure = StepFuture.unwrap(wrapped);
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof DriverException driver
        && driver.getExecutionInfo() instanceof ErrorAnswer answer) {
      ClientReply reply = ClientReply.of(answer.frame);
      return InvalidQueries.explain(message)
          .map(explained -> reply.with(new Error(ErrorCode.INVALID, explained)))
          .orElse(reply);
    } else if (failure instanceof UnpreparedException unprepared) {
      return ClientReply.of(new Unprepared(message, unprepared.id));
    } else if (failure instanceof NoNodeAvailableException) {
      return ClientReply.of(
          new Unavailable(
              "The proxy has no connection to a node",
              ProtocolConstants.ConsistencyLevel.ONE,
              1,
              0));
    } else if (failure instanceof BlindsumException || failure instanceof DriverException) {
      return ClientReply.error(codeOf(failure), message);
    } else if (failure instanceof CancellationException) {
      return ClientReply.error(ErrorCode.SERVER_ERROR, "The request was abandoned");
    }
    return ClientReply.error(ErrorCode.SERVER_ERROR, logUnforeseen(failure));
  }

  /** Says where it happened, and leaves out its message, which could hold a value. */
  public static String logUnforeseen(Throwable failure) {
    String text =
        "Unexpected %s in the proxy, at %s"
            .formatted(
                failure.getClass().getName(),
                Arrays.stream(failure.getStackTrace()).limit(3).toList());
    LOG.warn("{}", text);
    return text;
  }

  private static int codeOf(Throwable failure) {
    if (failure instanceof CqlSyntaxException) {
      return ErrorCode.SYNTAX_ERROR;
    } else if (failure instanceof UnauthorizedException) {
      return ErrorCode.UNAUTHORIZED;
    } else if (failure instanceof RequestThrottlingException
        || failure instanceof OverloadedException) {
      return ErrorCode.OVERLOADED;
    }
    boolean nothingRan =
        (failure instanceof BlindsumException && !(failure instanceof InvalidResultException))
            || failure instanceof QueryValidationException;
    return nothingRan ? ErrorCode.INVALID : ErrorCode.SERVER_ERROR;
  }
}
