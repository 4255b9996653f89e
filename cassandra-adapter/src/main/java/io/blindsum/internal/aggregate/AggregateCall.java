package io.blindsum.internal.aggregate;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.core.cell.ColumnCipher;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.value.Literals;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One execution of an aggregating statement: what the session hands over.
 *
 * @param statement has the application's attributes, and the routing key that the server would see
 * @param values what may be sent for each parameter of the plan, already encrypted where needed
 * @param markers the application's own values, for what the client evaluates
 * @param session the plain session
 * @param executor for folding and decrypting, which must stay off the driver's I/O threads
 */
public record AggregateCall(
    TypedPlan typed,
    Statement<?> statement,
    DriverExecutionProfile profile,
    Aggregation mode,
    Map<Parameter, @Nullable ByteBuffer> values,
    Literals.Markers markers,
    CqlSession session,
    Keys keys,
    Executor executor) {

  /** The session's keys. */
  public interface Keys {
    ColumnCipher cipher(ProtectedColumn column);

    /** The value in a cell, or null for none. Throws if the cell does not open. */
    @Nullable ByteBuffer open(ProtectedColumn column, @Nullable ByteBuffer cell);
  }

  AggregateSelect plan() {
    return typed.plan;
  }

  SelectClauses clauses() {
    return typed.plan.clauses;
  }

  SplitStatement query() {
    return new SplitStatement(values);
  }
}
