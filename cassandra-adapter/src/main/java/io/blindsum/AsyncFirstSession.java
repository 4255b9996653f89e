package io.blindsum;

import com.datastax.dse.driver.internal.core.cql.reactive.CqlRequestReactiveProcessor;
import com.datastax.dse.driver.internal.core.cql.reactive.DefaultReactiveResultSet;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.cql.ResultSets;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.datastax.oss.driver.internal.core.type.codec.registry.CachingCodecRegistry;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import io.blindsum.internal.backend.StepFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.LoggerFactory;

/**
 * A session that derives its synchronous and reactive calls from two asynchronous ones, and refuses
 * every other kind of request.
 */
abstract class AsyncFirstSession extends SessionWrapper implements CqlSession {
  AsyncFirstSession(CqlSession delegate) {
    super(delegate);
    if (LoggerFactory.getLogger(CachingCodecRegistry.class).isTraceEnabled()) {
      LoggerFactory.getLogger(AsyncFirstSession.class)
          .warn(
              "At level TRACE, {} logs each bound value before it is encrypted. Raise its level",
              CachingCodecRegistry.class.getName());
    }
  }

  /** Runs a statement, doing slow work on the calling thread only if it {@code mayBlock}. */
  abstract CompletionStage<AsyncResultSet> run(Statement<?> statement, boolean mayBlock);

  abstract CompletionStage<PreparedStatement> prepareRequest(PrepareRequest request);

  @Override
  public final CompletionStage<AsyncResultSet> executeAsync(Statement<?> statement) {
    return run(statement, false);
  }

  @Override
  @SuppressWarnings("unchecked") // each branch has compared the result type
  public final <RequestT extends Request, ResultT> ResultT execute(
      RequestT request, GenericType<ResultT> resultType) {
    if (request instanceof Statement<?> statement) {
      if (resultType.equals(Statement.ASYNC)) {
        return (ResultT) run(statement, false);
      } else if (resultType.equals(Statement.SYNC)) {
        requireMayBlock();
        return (ResultT) ResultSets.newInstance(StepFuture.await(run(statement, true)));
      } else if (Reactive.isResultType(resultType)) {
        return (ResultT) Reactive.resultSet(this, statement);
      }
    } else if (request instanceof PrepareRequest prepare) {
      if (resultType.equals(PrepareRequest.ASYNC)) {
        return (ResultT) prepareRequest(prepare);
      } else if (resultType.equals(PrepareRequest.SYNC)) {
        requireMayBlock();
        return (ResultT) StepFuture.await(prepareRequest(prepare));
      }
    }
    throw new RefusedStatementException(
        "An encrypted session cannot check a %s that gives a %s. Use execute, executeAsync or executeReactive with a CQL statement"
            .formatted(request.getClass().getName(), resultType));
  }

  /** Fails on a thread that must never wait, as the driver's own synchronous calls do. */
  static void requireMayBlock() {
    BlockingOperation.checkNotDriverThread();
  }

  /** A class of its own, since applications may leave the Reactive Streams library out. */
  private static final class Reactive {
    static boolean isResultType(GenericType<?> type) {
      return type.equals(CqlRequestReactiveProcessor.REACTIVE_RESULT_SET);
    }

    static Object resultSet(AsyncFirstSession session, Statement<?> statement) {
      return new DefaultReactiveResultSet(() -> session.run(statement, false));
    }
  }
}
