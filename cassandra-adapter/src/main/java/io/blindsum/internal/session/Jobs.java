package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the plans for an application's statement and collects its values. Thread-safe. */
record Jobs(PlanCache plans, Cells cells, DriverContext context) {

  /**
   * Thrown for named values that must be matched with {@code ?} markers. Cassandra names those
   * after what they stand for, and tells the names only when the text is prepared.
   */
  static final class NeedsPreparing extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsPreparing() {
      super(null, null, false, false);
    }
  }

  /** The job for a statement, or null if it can be sent as it is. */
  @Nullable Job of(Statement<?> statement) {
    CqlIdentifier keyspace = statement.getKeyspace();
    if (DriverStatements.asBound(statement) != null || !(statement instanceof BatchStatement batch)) {
      Part part = part(statement, keyspace);
      return part == null ? null : new Job(statement, null, List.of(part));
    }
    List<Part> parts = new ArrayList<>();
    for (BatchableStatement<?> child : batch) {
      if (child instanceof SimpleStatement simple && !simple.getNamedValues().isEmpty()) {
        throw new IllegalArgumentException(
            "Batch statements cannot contain simple statements with named values");
      }
      Part part = part(child, keyspace);
      if (part != null) {
        parts.add(part);
      }
    }
    return parts.isEmpty() ? null : new Job(statement, batch, parts);
  }

  /** The job for a simple statement with named values, given what preparing its text gave. */
  Job named(SimpleStatement statement, ProtectedPrepared prepared) {
    List<CqlIdentifier> names = new ArrayList<>();
    prepared.getVariableDefinitions().forEach(variable -> names.add(variable.getName()));
    Arguments arguments = arguments(valuesNamed(names, statement));
    return new Job(
        statement, null, List.of(new Part(statement, prepared.plan(plans), arguments, prepared)));
  }

  private @Nullable Part part(Statement<?> statement, @Nullable CqlIdentifier keyspace) {
    BoundStatement bound = DriverStatements.asBound(statement);
    if (bound != null) {
      if (bound.getPreparedStatement() instanceof ProtectedPrepared prepared) {
        Plan.Rewritten plan = prepared.plan(plans);
        plan.blobValues().check(bound);
        return new Part(bound, plan, new Arguments(bound.getValues(), cells), prepared);
      }
      plans.current().requirePlain(bound.getPreparedStatement()).blobValues().check(bound);
      return null;
    } else if (statement instanceof SimpleStatement simple) {
      Plan plan = plans.current().plan(simple.getQuery(), plans.keyspaceFor(keyspace));
      plan.blobValues().check(simple, context.getCodecRegistry());
      return plan instanceof Plan.Rewritten rewritten
          ? new Part(simple, rewritten, arguments(valuesOf(simple, rewritten.markers())), null)
          : null;
    }
    throw new Refusal(
        "An encrypted session cannot check a "
            + statement.getClass().getName()
            + ". Use a simple, bound or batch statement");
  }

  private Arguments arguments(List<@Nullable Object> values) {
    return new Arguments(DriverStatements.encode(values, context), cells);
  }

  private static List<@Nullable Object> valuesOf(
      SimpleStatement statement, List<Term.Marker> markers) {
    if (statement.getNamedValues().isEmpty()) {
      List<@Nullable Object> values = statement.getPositionalValues();
      if (values.size() != markers.size()) {
        throw new Refusal(
            "Invalid amount of bind variables: "
                + markers.size()
                + " markers but "
                + values.size()
                + " values");
      }
      return values;
    }
    List<CqlIdentifier> names = new ArrayList<>();
    for (Term.Marker marker : markers) {
      if (marker.name() == null) {
        throw new NeedsPreparing();
      }
      names.add(marker.name());
    }
    return valuesNamed(names, statement);
  }

  private static List<@Nullable Object> valuesNamed(
      List<CqlIdentifier> names, SimpleStatement statement) {
    Map<CqlIdentifier, @Nullable Object> named = statement.getNamedValues();
    List<@Nullable Object> values = new ArrayList<>();
    for (CqlIdentifier name : names) {
      if (!named.containsKey(name)) {
        throw new Refusal("Invalid amount of bind variables: no value for " + CqlNames.cql(name));
      }
      values.add(named.get(name));
    }
    return values;
  }
}
