package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.Set;

/** The keyspaces that Cassandra keeps for itself. */
public final class SystemKeyspaces {
  // Listed, not matched by prefix: anyone may create a keyspace called system_of_record.
  private static final Set<String> NAMES =
      Set.of(
          "system",
          "system_auth",
          "system_distributed",
          "system_schema",
          "system_traces",
          "system_views",
          "system_virtual_schema");

  private SystemKeyspaces() {}

  public static boolean contains(CqlIdentifier keyspace) {
    return NAMES.contains(keyspace.asInternal());
  }
}
