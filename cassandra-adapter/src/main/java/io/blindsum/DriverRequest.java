package io.blindsum;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.cql.DefaultAsyncResultSet;
import com.datastax.oss.driver.internal.core.cql.DefaultBoundStatement;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.InvalidQueries;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.engine.Cursor;
import io.blindsum.internal.engine.Invocation;
import io.blindsum.internal.engine.Request;
import io.blindsum.internal.plan.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A statement of the driver's as a request to the engine, and the engine's answer in return. */
final class DriverRequest implements Request<AsyncResultSet> {
  private final DefaultEncryptedSession session;
  private final InternalDriverContext context;
  private final Statement<?> source;
  private final boolean mayBlock;
  private @Nullable List<Invocation> statements;
  private @Nullable ApplicationPrepared prepared;
  private OptionalInt batchType = OptionalInt.empty();

  DriverRequest(DefaultEncryptedSession session, Statement<?> source, boolean mayBlock) {
    this.session = session;
    this.context = session.context;
    this.source = source;
    this.mayBlock = mayBlock;
  }

  @Override
  public List<Invocation> statements() {
    if (statements == null) {
      // Testing for an interface can cost the JVM a search, so the driver's own class comes first.
      if (source instanceof DefaultBoundStatement bound) {
        prepared = bound.getPreparedStatement() instanceof ApplicationPrepared own ? own : null;
        statements = List.of(invocationOf(bound));
      } else {
        statements =
            source instanceof BatchStatement batch
                ? statementsOf(batch)
                : List.of(invocationOf(source));
      }
    }
    return statements;
  }

  private List<Invocation> statementsOf(BatchStatement batch) {
    batchType = OptionalInt.of(batch.getBatchType().getProtocolCode());
    List<Invocation> all = new ArrayList<>(batch.size());
    for (BatchableStatement<?> child : batch) {
      if (child instanceof SimpleStatement simple && !simple.getNamedValues().isEmpty()) {
        throw new IllegalArgumentException(
            "Batch statements cannot contain simple statements with named values");
      }
      all.add(invocationOf(child));
    }
    return all;
  }

  private Invocation invocationOf(BoundStatement bound) {
    return new DriverInvocation(
        bound, bound, session.planOf(bound.getPreparedStatement()), context);
  }

  private Invocation invocationOf(Statement<?> statement) {
    if (statement instanceof BoundStatement bound) {
      return invocationOf(bound);
    } else if (statement instanceof SimpleStatement simple) {
      return new DriverInvocation(simple, null, null, context);
    }
    throw new Refusal(
        "An encrypted session cannot check a "
            + statement.getClass().getName()
            + ". Use a simple, bound or batch statement");
  }

  @Override
  public OptionalInt batchType() {
    return batchType;
  }

  @Override
  public @Nullable CqlIdentifier keyspace() {
    return session.keyspaceFor(source.getKeyspace());
  }

  @Override
  public Attributes attributes() {
    return DriverStatements.attributesOf(source, context);
  }

  @Override
  public long takeTimestamp() {
    long own = source.getQueryTimestamp();
    return own != Statement.NO_DEFAULT_TIMESTAMP ? own : context.getTimestampGenerator().next();
  }

  @Override
  public boolean mayBlock() {
    return mayBlock;
  }

  @Override
  public CompletionStage<AsyncResultSet> forward(long timestamp) {
    return session.plain.executeAsync(
        timestamp == Attributes.NO_TIMESTAMP ? source : source.setQueryTimestamp(timestamp));
  }

  @Override
  public AsyncResultSet resultOf(Page page, Cursor cursor) {
    ColumnDefinitions columns =
        prepared != null
            ? prepared.definitions.get(page.columns())
            : ApplicationColumn.definitionsOf(page.columns());
    Queue<List<ByteBuffer>> rows = new ArrayDeque<>(page.rows().size());
    page.rows().forEach(row -> rows.add(row.asList()));
    ExecutionInfo info =
        new ApplicationInfo(
            (ExecutionInfo) page.details(), source, page.pagingState(), context, page.warnings());
    CqlSession nextPages = page.pagingState() == null ? session : new NextPages(session, cursor);
    return new DefaultAsyncResultSet(columns, info, rows, nextPages, context);
  }

  @Override
  public Throwable failureOf(Throwable error) {
    if (error instanceof DriverException failure && failure.getExecutionInfo() != null) {
      ExecutionInfo sent = failure.getExecutionInfo();
      failure.setExecutionInfo(
          new ApplicationInfo(sent, source, null, context, sent.getWarnings()));
    }
    return translate(error);
  }

  /** Gives the engine's failures the driver's types, which applications already handle. */
  static Throwable translate(Throwable error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof CqlSyntaxException) {
      return new SyntaxError(null, message);
    } else if (error instanceof InvalidResultException) {
      return new EncryptedResultException(message);
    } else if (error instanceof BlindsumException) {
      return new RefusedStatementException(message);
    } else if (error instanceof InvalidQueryException invalid) {
      return InvalidQueries.explain(message)
          .map(explained -> withMessage(invalid, explained))
          .orElse(invalid);
    }
    return error;
  }

  private static InvalidQueryException withMessage(InvalidQueryException error, String message) {
    InvalidQueryException explained = new InvalidQueryException(error.getCoordinator(), message);
    explained.setExecutionInfo(error.getExecutionInfo());
    return explained;
  }

  /** What the driver's result asks for its next page. */
  private static final class NextPages extends SessionWrapper implements CqlSession {
    private final Cursor cursor;

    NextPages(DefaultEncryptedSession session, Cursor cursor) {
      super(session);
      this.cursor = cursor;
    }

    @Override
    public CompletionStage<AsyncResultSet> executeAsync(Statement<?> next) {
      return cursor.execute(
          new DriverRequest((DefaultEncryptedSession) getDelegate(), next, false));
    }
  }
}
