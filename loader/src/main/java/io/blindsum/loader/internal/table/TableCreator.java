package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Names;
import io.blindsum.policy.PolicyFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Makes the policy entry, the keyspace and the table of a plan, where they are missing. */
public final class TableCreator {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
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
    return plain
        .getMetadata()
        .getKeyspace(options.keyspace())
        .or(() -> plain.refreshSchema().getKeyspace(options.keyspace()))
        .flatMap(keyspace -> keyspace.getTable(target.storedAs()))
        .orElseThrow(
            () ->
                new BlindsumException(
                    "The driver does not see table %s. A load needs its schema metadata switched on"
                        .formatted(options.name())));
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
