package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Names;
import io.blindsum.policy.PolicyFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Makes the policy entry, the keyspace and the table of a plan, where they are missing. */
public final class TableCreator {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration SCHEMA_WAIT = Duration.ofSeconds(10);
  private static final Duration SCHEMA_PAUSE = Duration.ofMillis(200);
  private static final int USUAL_REPLICATION = 3;

  private TableCreator() {}

  /**
   * Returns the table that holds the rows. The policy comes before it: a load that is killed in
   * between can go on from a policy with no table, but not from a table with no policy.
   */
  public static TableMetadata create(TablePlan plan, CqlSession plain, Path config) {
    Target target = plan.target();
    TableOptions options = plan.options();
    if (target.table() != null) {
      return target.table();
    }
    if (!target.hasKeyspace()) {
      execute(
          plain,
          "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = %s"
              .formatted(Names.cql(options.keyspace()), replication(options, plain)));
    }
    if (plan.isEncrypted()) {
      PolicyFile.addTable(config, options.keyspace(), options.table(), plan.policies());
    } else {
      PolicyFile.addPlainTable(config, options.keyspace(), options.table());
    }
    execute(plain, plan.createCql(true));
    return awaitTable(plan, plain);
  }

  /** The driver reads the schema from one node, which may learn of a table after the others. */
  private static TableMetadata awaitTable(TablePlan plan, CqlSession plain) {
    long deadline = System.nanoTime() + SCHEMA_WAIT.toNanos();
    Optional<TableMetadata> table = find(plan, plain.getMetadata());
    while (table.isEmpty() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(SCHEMA_PAUSE.toNanos());
      table = find(plan, plain.refreshSchema());
    }
    return table.orElseThrow(
        () ->
            new BlindsumException(
                "Created table %s, but the driver does not see it after %d s. Check that the driver's refreshed-keyspaces covers it, and run the load again"
                    .formatted(plan.options().name(), SCHEMA_WAIT.toSeconds())));
  }

  private static Optional<TableMetadata> find(TablePlan plan, Metadata metadata) {
    return metadata
        .getKeyspace(plan.options().keyspace())
        .flatMap(keyspace -> keyspace.getTable(plan.target().storedAs()));
  }

  /** Each data centre gets the stated number of replicas, or three if it has the nodes. */
  private static String replication(TableOptions options, CqlSession plain) {
    Map<String, Integer> nodes = new TreeMap<>();
    for (Node node : plain.getMetadata().getNodes().values()) {
      if (node.getDatacenter() != null) {
        nodes.merge(node.getDatacenter(), 1, Integer::sum);
      }
    }
    StringJoiner map = new StringJoiner(", ", "{", "}").add("'class': 'NetworkTopologyStrategy'");
    nodes.forEach(
        (centre, count) -> {
          int replicas =
              Objects.requireNonNullElse(options.replication(), Math.min(count, USUAL_REPLICATION));
          if (replicas > count) {
            throw new BlindsumException(
                "--replication %d needs that many nodes, but %s has %d"
                    .formatted(replicas, centre, count));
          }
          map.add("'" + centre.replace("'", "''") + "': " + replicas);
        });
    return map.toString();
  }

  private static void execute(CqlSession plain, String cql) {
    plain.execute(SimpleStatement.newInstance(cql).setTimeout(TIMEOUT));
  }
}
