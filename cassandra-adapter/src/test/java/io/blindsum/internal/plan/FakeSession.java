package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.keys.Keyring;
import java.util.List;
import java.util.Optional;

/** A session whose samples have found nothing wrong. */
public record FakeSession(Keyring keyring) implements SessionState {
  public static final FakeSession INSTANCE = new FakeSession(Keyring.generate());

  static final Plan UNCHANGED = new Plan.Plain(new BlobValues(List.of(), false));

  public static Plan plan(String cql, CqlIdentifier keyspace, Catalog catalog) {
    return Planner.plan(cql, keyspace, catalog, INSTANCE);
  }

  @Override
  public Optional<List<Mismatch>> sampled(ExpectedTable table) {
    return Optional.of(List.of());
  }
}
