package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.plan.AggregateSelect;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.Literals;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of an aggregating statement: what the engine hands over.
 *
 * @param attributes gives copies of the application's, routed to where the cells are
 * @param values what may be sent for each parameter of the plan, already encrypted where needed
 * @param markers the application's own values, for what the client evaluates
 */
record AggregateCall(
    TypedPlan typed,
    Supplier<Attributes> attributes,
    Aggregation mode,
    Map<Parameter, @Nullable ByteBuffer> values,
    Literals.Markers markers,
    BoundRows rows,
    Engine engine) {
  Backend backend() {
    return engine.backend;
  }

  ColumnCiphers ciphers() {
    return engine.ciphers;
  }

  /** For folding and decrypting, which must stay off I/O threads. */
  Executor executor() {
    return engine.executor::execute;
  }

  EngineClock clock() {
    return engine.executor.clock;
  }

  AggregateSelect plan() {
    return typed.plan;
  }

  SelectClauses clauses() {
    return typed.plan.clauses();
  }

  SplitStatement query() {
    return new SplitStatement(values);
  }
}
