package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.StatementShape;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Planner;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.SessionState;
import io.blindsum.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Plans each text once for as long as the schema and the keyring stay the same. Bounded and
 * thread-safe.
 */
final class PlanCache {
  /** The total length of the texts in one cache. */
  static final int MAX_CHARACTERS = 4_000_000;

  /** What a short text counts as, which allows 10,000 of them. */
  private static final int MIN_WEIGHT = 400;

  private record Key(@Nullable CqlIdentifier keyspace, String text) {}

  /** What plans depend on, beside the policy. */
  private record PlanInputs(Schema schema, Keyring keyring) {}

  /** The plans for one snapshot of the schema and the keyring. */
  private record Generation(
      Object identity,
      Catalog catalog,
      Cache<Key, CompiledPlan> byText,
      Cache<Key, CompiledPlan> plainShapes) {}

  private final Backend backend;
  private final ColumnCiphers ciphers;
  private final SessionState state;
  private final LastValue<PlanInputs, Generation> generations;

  PlanCache(
      Backend backend, Policy policy, ColumnCiphers ciphers, SessionState state, long characters) {
    this.backend = backend;
    this.ciphers = ciphers;
    this.state = state;
    this.generations =
        new LastValue<>(
            inputs ->
                new Generation(
                    new Object(),
                    new Catalog(policy, inputs.schema()),
                    boundedCache(characters),
                    boundedCache(characters)));
  }

  /** The plan of a text, whose unqualified tables are in this keyspace. */
  CompiledPlan plan(String text, @Nullable CqlIdentifier keyspace) {
    Generation current = current();
    Key key = new Key(keyspace, text);
    CompiledPlan compiled = current.byText.getIfPresent(key);
    if (compiled != null) {
      return compiled;
    }
    String shape = StatementShape.of(text);
    Key shapeKey = shape == null ? null : new Key(keyspace, shape);
    compiled = shapeKey == null ? null : current.plainShapes.getIfPresent(shapeKey);
    if (compiled != null) {
      return compiled;
    }
    Plan plan = Planner.plan(text, keyspace, current.catalog, state);
    compiled = new CompiledPlan(plan, current.identity, ciphers);
    current.byText.put(key, compiled);
    if (shapeKey != null && plan instanceof Plan.Plain && !plan.blobValues().dependsOnConstants()) {
      current.plainShapes.put(shapeKey, compiled);
    }
    return compiled;
  }

  /** The plan that checks the same values, and sends the statement as it is. */
  CompiledPlan asPlain(CompiledPlan compiled) {
    return new CompiledPlan(
        new Plan.Plain(compiled.plan.blobValues()), compiled.generation, ciphers);
  }

  /** Whether this cache made a plan, and for the schema and the keyring as they are now. */
  boolean isCurrent(CompiledPlan compiled) {
    return compiled.generation.equals(current().identity);
  }

  boolean isProtected(QualifiedName table) {
    return current().catalog.isProtected(table.keyspace(), table.table());
  }

  long size() {
    Generation current = current();
    current.byText.cleanUp();
    current.plainShapes.cleanUp();
    return current.byText.estimatedSize() + current.plainShapes.estimatedSize();
  }

  private Generation current() {
    return generations.get(new PlanInputs(backend.schema(), state.keyring()));
  }

  private static Cache<Key, CompiledPlan> boundedCache(long characters) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(Math.min(characters, MAX_CHARACTERS))
        .<Key, CompiledPlan>weigher((key, plan) -> Math.max(MIN_WEIGHT, key.text().length()))
        .build();
  }
}
