package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.internal.cql.StatementShape;
import io.blindsum.internal.driver.ApplicationSchema;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.driver.HiddenTables;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Planner;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.SessionState;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans each text once for as long as the schema stays the same. Bounded and thread-safe. */
final class PlanCache {
  /** The total length of the texts in one cache. */
  private static final int MAX_CHARACTERS = 4_000_000;

  /** What a short text counts as, which allows 10,000 of them. */
  private static final int MIN_WEIGHT = 400;

  private record Key(@Nullable CqlIdentifier keyspace, String text) {}

  private final CqlSession session;
  private final Policy policy;
  private final HiddenTables hidden;
  private final SessionState state;
  private final Cache<PreparedStatement, CqlIdentifier> preparedIn =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private volatile @Nullable Generation latest;

  PlanCache(CqlSession session, Policy policy, HiddenTables hidden, SessionState state) {
    this.hidden = hidden;
    this.state = state;
    this.session = session;
    this.policy = policy;
  }

  /** The plans for the schema as the driver knows it now. */
  @SuppressWarnings("ReferenceEquality") // the driver replaces the map when the schema changes
  Generation current() {
    Map<CqlIdentifier, KeyspaceMetadata> keyspaces = session.getMetadata().getKeyspaces();
    Generation generation = latest;
    if (generation == null || generation.keyspaces != keyspaces) {
      generation = new Generation(keyspaces);
      latest = generation;
    }
    return generation;
  }

  /** Where the policy has aggregates run. */
  Aggregation aggregation() {
    return policy.aggregation();
  }

  /** The keyspace of unqualified tables in a statement that has this keyspace of its own. */
  @Nullable CqlIdentifier keyspaceFor(@Nullable CqlIdentifier own) {
    return own != null ? own : session.getKeyspace().orElse(null);
  }

  /**
   * Notes a plain statement's keyspace, which the driver does not tell and must else be guessed.
   */
  PreparedStatement remember(PreparedStatement plain, @Nullable CqlIdentifier keyspace) {
    if (keyspace != null) {
      preparedIn.put(plain, keyspace);
    }
    return plain;
  }

  /** All that is derived from one snapshot of the schema. */
  final class Generation {
    /** Stands for this generation where a reference to it would keep its caches alive. */
    final Object identity = new Object();

    private final Map<CqlIdentifier, KeyspaceMetadata> keyspaces;
    private final Catalog catalog;
    private final Cache<Key, Plan> byText = boundedCache();
    private final Cache<Key, Plan> plainShapes = boundedCache();
    private final Cache<PreparedStatement, Plan> plainPrepared =
        Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
    private volatile @Nullable Map<CqlIdentifier, KeyspaceMetadata> applicationKeyspaces;

    private Generation(Map<CqlIdentifier, KeyspaceMetadata> keyspaces) {
      this.keyspaces = keyspaces;
      this.catalog = new Catalog(policy, new DriverSchema(keyspaces, hidden));
    }

    Plan plan(String text, @Nullable CqlIdentifier keyspace) {
      Key key = new Key(keyspace, text);
      Plan plan = byText.getIfPresent(key);
      if (plan != null) {
        return plan;
      }
      String shape = StatementShape.of(text);
      Key shapeKey = shape == null ? null : new Key(keyspace, shape);
      plan = shapeKey == null ? null : plainShapes.getIfPresent(shapeKey);
      if (plan != null) {
        return plan;
      }
      plan = Planner.plan(text, keyspace, catalog, state);
      byText.put(key, plan);
      if (shapeKey != null
          && plan instanceof Plan.Plain
          && !plan.blobValues().dependsOnConstants()) {
        plainShapes.put(shapeKey, plan);
      }
      return plan;
    }

    /** The plan of a statement that the driver prepared as it was, if all its tables are plain. */
    Plan requirePlain(PreparedStatement prepared) {
      Plan plan = plainPrepared.getIfPresent(prepared);
      if (plan != null) {
        return plan;
      }
      CqlIdentifier keyspace = keyspaceFor(null);
      boolean plain = true;
      for (ColumnDefinitions columns :
          List.of(prepared.getResultSetDefinitions(), prepared.getVariableDefinitions())) {
        for (ColumnDefinition column : columns) {
          keyspace = column.getKeyspace();
          plain &= !catalog.isProtected(keyspace, column.getTable());
        }
      }
      CqlIdentifier known = preparedIn.getIfPresent(prepared);
      plan = plain ? plan(prepared.getQuery(), known != null ? known : keyspace) : null;
      if (plan == null || plan.touchesProtectedTable()) {
        throw preparedElsewhere();
      }
      plainPrepared.put(prepared, plan);
      return plan;
    }

    Map<CqlIdentifier, KeyspaceMetadata> applicationKeyspaces() {
      Map<CqlIdentifier, KeyspaceMetadata> found = applicationKeyspaces;
      if (found == null) {
        found = ApplicationSchema.keyspaces(keyspaces, policy);
        applicationKeyspaces = found;
      }
      return found;
    }

    long size() {
      byText.cleanUp();
      plainShapes.cleanUp();
      return byText.estimatedSize() + plainShapes.estimatedSize();
    }
  }

  static Refusal preparedElsewhere() {
    return new Refusal(
        "This statement is on a protected table or alters a table or type, and another session"
            + " prepared it. Prepare it with the encrypted session that runs it");
  }

  private static Cache<Key, Plan> boundedCache() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(MAX_CHARACTERS)
        .<Key, Plan>weigher((key, plan) -> Math.max(MIN_WEIGHT, key.text().length()))
        .build();
  }
}
