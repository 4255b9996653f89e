package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import io.blindsum.RefusedStatementException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.aggregate.AggregateSelect;
import io.blindsum.internal.aggregate.TypedPlan;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.driver.ApplicationPrepared;
import io.blindsum.internal.driver.Definitions;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement whose text was rewritten. Thread-safe. */
final class ProtectedPrepared extends ApplicationPrepared {
  private record Planned(Object generation, Plan.Rewritten plan) {}

  private final PlanCache owner;
  private final @Nullable CqlIdentifier keyspace;
  private final @Nullable ColumnDefinitions aggregated;
  private volatile Planned planned;
  private volatile @Nullable RowDecoder lastDecoder;

  ProtectedPrepared(
      PrepareRequest request,
      PreparedStatement sent,
      Plan.Rewritten plan,
      PlanCache owner,
      @Nullable CqlIdentifier keyspace,
      AttachmentPoint session) {
    super(request, sent, variables(plan, sent), partitionKeyIndices(plan, sent), session);
    this.owner = owner;
    this.keyspace = keyspace;
    this.planned = new Planned(new Object(), plan);
    this.aggregated = aggregated(plan.output().aggregate(), sent);
  }

  @SuppressWarnings("UnusedException") // the message says it all
  private static @Nullable ColumnDefinitions aggregated(
      @Nullable AggregateSelect plan, PreparedStatement shape) {
    try {
      return plan == null ? null : new TypedPlan(plan, shape.getResultSetDefinitions()).columns();
    } catch (BlindsumException e) {
      throw new RefusedStatementException(String.valueOf(e.getMessage()));
    }
  }

  /** The plan, made again if the schema has changed, so that the policy is checked against it. */
  @SuppressWarnings("ReferenceEquality")
  Plan.Rewritten plan(PlanCache plans) {
    if (plans != owner) {
      throw PlanCache.preparedElsewhere();
    }
    PlanCache.Generation generation = plans.current();
    Planned last = planned;
    if (last.generation() == generation.identity) {
      return last.plan();
    }
    if (!(generation.plan(getQuery(), keyspace) instanceof Plan.Rewritten plan)
        || !(plan.schemaChange().isPresent() || plan.template().text().equals(sent().getQuery()))) {
      throw new Refusal("The statement's table has changed. Prepare the statement again");
    }
    planned = new Planned(generation.identity, plan);
    return plan;
  }

  /** The keyspace of the tables that the text does not qualify. */
  @Nullable CqlIdentifier keyspace() {
    return keyspace;
  }

  RowDecoder decoder(Plan.Rewritten plan, ColumnDefinitions stored) {
    RowDecoder decoder = lastDecoder;
    if (decoder == null || !decoder.isFor(plan.output(), stored)) {
      decoder = new RowDecoder(plan, stored);
      lastDecoder = decoder;
    }
    return decoder;
  }

  @Override
  public ColumnDefinitions getResultSetDefinitions() {
    return aggregated != null
        ? aggregated
        : decoder(planned.plan(), sent().getResultSetDefinitions()).columns();
  }

  private static ColumnDefinitions variables(Plan.Rewritten plan, PreparedStatement sent) {
    ColumnDefinition[] variables = new ColumnDefinition[plan.markers().size()];
    List<Parameter> parameters = plan.template().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) instanceof Parameter.Passed passed) {
        ColumnDefinition stored = sent.getVariableDefinitions().get(i);
        variables[passed.marker().index()] = Definitions.shown(stored, stored.getType(), plan);
      }
    }
    plan.variables().forEach((index, variable) -> variables[index] = define(variable));
    return Definitions.of(Arrays.asList(variables));
  }

  private static ColumnDefinition define(Variable variable) {
    ProtectedTable table = variable.table();
    return Definitions.column(
        table.keyspace(), table.applicationName(), variable.name(), variable.type());
  }

  private static List<Integer> partitionKeyIndices(Plan.Rewritten plan, PreparedStatement sent) {
    List<Integer> indices = new ArrayList<>();
    for (int index : sent.getPartitionKeyIndices()) {
      Parameter parameter = plan.template().parameters().get(index);
      if (parameter instanceof Parameter.Passed passed) {
        indices.add(passed.marker().index());
      } else if (parameter instanceof Parameter.Sealed sealed
          && sealed.term() instanceof Term.Marker marker) {
        indices.add(marker.index());
      } else {
        return List.of();
      }
    }
    return List.copyOf(indices);
  }
}
