package io.blindsum.internal.engine;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Rewrite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text that the application has prepared. It is planned again whenever the schema has changed, so
 * that the policy is always checked against the newest. Thread-safe.
 */
public abstract sealed class PreparedPlan {
  final String text;

  /** The keyspace of the tables that the text does not qualify. */
  final @Nullable CqlIdentifier keyspace;

  volatile @Nullable CompiledPlan latest;

  private PreparedPlan(String text, @Nullable CqlIdentifier keyspace) {
    this.text = text;
    this.keyspace = keyspace;
  }

  final CompiledPlan planIn(PlanCache plans) {
    CompiledPlan compiled = latest;
    if (compiled == null || !plans.isCurrent(compiled)) {
      compiled = replan(plans);
      latest = compiled;
    }
    return compiled;
  }

  abstract CompiledPlan replan(PlanCache plans);

  private static Refusal preparedElsewhere() {
    return new Refusal(
        "This statement is on a protected table or alters a table or type, and another session"
            + " prepared it. Prepare it with the encrypted session that runs it");
  }

  /** A text that the server has prepared as it is, perhaps for another session. */
  public static final class Forwarded extends PreparedPlan {
    private final List<QualifiedName> tables;

    /** Takes the tables that the server's description of the statement names. */
    public Forwarded(String text, @Nullable CqlIdentifier keyspace, List<QualifiedName> tables) {
      super(text, keyspace);
      this.tables = tables;
    }

    @Override
    CompiledPlan replan(PlanCache plans) {
      CompiledPlan compiled =
          tables.stream().anyMatch(plans::isProtected) ? null : plans.plan(text, keyspace);
      if (compiled == null || compiled.plan.touchesProtectedTable()) {
        throw preparedElsewhere();
      }
      return plans.asPlain(compiled);
    }
  }

  /** A text in whose place the server has prepared another. */
  public static final class Substituted extends PreparedPlan {
    private final PlanCache owner;
    private final PreparedQuery sent;
    private final Rewrite rewrite;
    private final List<ResultColumn> lookupVariables;

    /** Null unless the client makes the result. */
    private final @Nullable TypedRows onClient;

    Substituted(
        PlanCache owner,
        String text,
        @Nullable CqlIdentifier keyspace,
        CompiledPlan compiled,
        PreparedQuery sent,
        List<ResultColumn> lookupVariables) {
      super(text, keyspace);
      this.lookupVariables = lookupVariables;
      this.owner = owner;
      this.sent = sent;
      this.rewrite = compiled.rewrite();
      this.onClient =
          compiled.plan instanceof Plan.Aggregate plan
              ? new TypedPlan(plan.select(), sent.resultColumns()).rows
              : compiled.plan instanceof Plan.ClientRead
                  ? compiled.clientRows.get(sent.resultColumns())
                  : null;
      this.latest = compiled;
    }

    /** What the server has prepared. */
    public PreparedQuery sent() {
      return sent;
    }

    /** The keyspace of the tables that the text does not qualify. */
    public @Nullable CqlIdentifier keyspace() {
      return keyspace;
    }

    /** Whether another plan of the same text sends the same, and shows the same types. */
    public boolean isLike(Substituted other) {
      return sent.text().equals(other.sent.text())
          && variables().equals(other.variables())
          && partitionKeyIndices().equals(other.partitionKeyIndices())
          && resultColumns().equals(other.resultColumns());
    }

    /** The application's bind markers, with its types. */
    public List<ResultColumn> variables() {
      ResultColumn[] variables = new ResultColumn[rewrite.markers().size()];
      List<Parameter> parameters = rewrite.template().parameters();
      List<ResultColumn> stored = sent.variables();
      List<Parameter> asked = rewrite.lookup().selectTerms().parameters();
      for (int i = 0; i < asked.size(); i++) {
        if (asked.get(i) instanceof Parameter.Passed passed) {
          ResultColumn variable = lookupVariables.get(i);
          ResultColumn any = stored.get(0);
          variables[passed.marker().index()] =
              rewrite.shown(
                  new ResultColumn(any.keyspace(), any.table(), variable.name(), variable.type()),
                  variable.type());
        }
      }
      for (int i = 0; i < parameters.size(); i++) {
        if (parameters.get(i) instanceof Parameter.Passed passed) {
          variables[passed.marker().index()] = rewrite.shown(stored.get(i), stored.get(i).type());
        }
      }
      rewrite.variables().forEach((index, variable) -> variables[index] = variable);
      if (onClient != null) {
        onClient.variables().forEach((index, variable) -> variables[index] = variable);
      }
      return List.of(variables);
    }

    /** Those of the {@link #variables} that make up the partition key, if they alone do. */
    public List<Integer> partitionKeyIndices() {
      List<Integer> indices = new ArrayList<>();
      for (int index : sent.partitionKeyIndices()) {
        Parameter parameter = rewrite.template().parameters().get(index);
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

    /** The columns of the result, with the application's types. */
    public List<ResultColumn> resultColumns() {
      return onClient != null
          ? onClient.columns()
          : requireNonNull(latest).results.get(sent.resultColumns()).shown;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    CompiledPlan replan(PlanCache plans) {
      if (plans != owner) {
        throw preparedElsewhere();
      }
      CompiledPlan compiled = plans.plan(text, keyspace);
      if (!(compiled.plan instanceof Plan.Rewritten plan)
          || !(plan instanceof Plan.Definition
              || selectsAll(plan)
              || plan.rewrite().template().text().equals(sent.text()))) {
        throw new Refusal("The statement's table has changed. Prepare the statement again");
      }
      return compiled;
    }

    /** Whether the text lists the table's columns for a {@code *}. Its handler prepares it anew. */
    private static boolean selectsAll(Plan plan) {
      return plan instanceof Plan.ClientRead read
          && read.select().clauses().select().selectors().isEmpty();
    }
  }
}
