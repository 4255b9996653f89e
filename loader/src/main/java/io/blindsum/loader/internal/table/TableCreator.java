package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.check.NewTables;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.internal.plan.Catalog;
import io.blindsum.internal.plan.ColumnRecord;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.policy.Policy;
import io.blindsum.policy.PolicyFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the policy entry, the keyspace and the table of a plan, where they are missing. */
public final class TableCreator {
  private static final int USUAL_REPLICATION = 3;

  private TableCreator() {}

  /**
   * Returns the table that holds the rows. The policy comes before it: a load that is killed in
   * between can go on from a policy with no table, but not from a table with no policy.
   *
   * @param empty the keyring's record with no column, or null if the keyring is not known
   */
  public static TableMetadata create(
      TablePlan plan,
      CqlSession plain,
      Path config,
      @Nullable TableRecord empty,
      Consumer<String> notes) {
    TargetTable target = plan.target();
    TableOptions options = plan.options();
    if (target.table() != null) {
      return target.table();
    }
    Backend backend = new DriverBackend(plain);
    if (!target.hasKeyspace()) {
      backend.alterSchema(
          "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = %s"
              .formatted(CqlNames.cql(options.keyspace()), replication(options, plain)));
    }
    if (plan.isEncrypted()) {
      PolicyFile.addTable(config, options.keyspace(), options.table(), plan.policies());
    } else {
      PolicyFile.addPlainTable(config, options.keyspace(), options.table());
    }
    QualifiedName name = new QualifiedName(options.keyspace(), target.storedAs());
    TableRecord record =
        empty == null || !plan.isEncrypted() ? null : recordOf(plan, empty, backend, config);
    NewTables.create(backend, name, plan.createCql(true), record, notes);
    return plain
        .getMetadata()
        .getKeyspace(name.keyspace())
        .flatMap(keyspace -> keyspace.getTable(name.table()))
        .orElseThrow();
  }

  private static TableRecord recordOf(
      TablePlan plan, TableRecord empty, Backend backend, Path config) {
    Map<CqlIdentifier, ColumnRecord> columns = new HashMap<>();
    for (LoadColumn column : plan.columns()) {
      CellFormat cells = column.cells();
      if (cells != null) {
        columns.put(
            CqlIdentifier.fromInternal(column.name()),
            ColumnRecord.of(cells.spec(), column.type()));
      }
    }
    return new Catalog(Policy.load(config), backend.schema())
        .inheritRetired(empty.withColumns(columns));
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
          map.add(CqlNames.quote(centre) + ": " + replicas);
        });
    return map.toString();
  }
}
