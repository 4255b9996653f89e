package io.blindsum.internal.check;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverSchema;
import io.blindsum.internal.record.TableComment;
import io.blindsum.internal.record.TableRecord;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Changes the schema through a plain session, and waits until the change is known. */
public final class SchemaWriter {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private SchemaWriter() {}

  /**
   * Runs a statement that changes the schema.
   *
   * @throws BlindsumException if the nodes that are up do not all have the change in time
   */
  public static void execute(CqlSession session, String cql) {
    session.execute(SimpleStatement.newInstance(cql).setTimeout(TIMEOUT));
    boolean alone = session.getMetadata().getNodes().size() == 1;
    if (!alone
        && !(await(() -> connectedNodesAgree(session)) && await(session::checkSchemaAgreement))) {
      throw new BlindsumException(
          "The schema was changed, but not all nodes know it yet. Run the command again");
    }
  }

  /**
   * Runs CREATE TABLE, with this record in place of any that the text has.
   *
   * @return the table, once the driver has it
   */
  public static TableMetadata createTable(
      CqlSession session, QualifiedName name, String cql, @Nullable TableRecord record) {
    execute(session, record == null ? cql : withRecord(cql, record));
    // The driver reads the schema from one node, which may learn of a table after the others.
    if (DriverSchema.findTable(session.getMetadata(), name).isEmpty()
        && !await(() -> DriverSchema.findTable(session.refreshSchema(), name).isPresent())) {
      throw new BlindsumException(
          "Created table %s, but the driver does not see it after %d s. Check that the driver's refreshed-keyspaces covers it, and run the command again"
              .formatted(name, PATIENCE.toSeconds()));
    }
    return DriverSchema.findTable(session.getMetadata(), name).orElseThrow();
  }

  /**
   * The driver's own check asks one node. If that has not heard of the change yet, it finds that
   * all agree on the old schema.
   */
  private static boolean connectedNodesAgree(CqlSession session) {
    SimpleStatement version =
        SimpleStatement.newInstance("SELECT schema_version FROM system.local");
    Set<UUID> versions = new HashSet<>();
    for (Node node : session.getMetadata().getNodes().values()) {
      if (node.getDistance() != NodeDistance.IGNORED && node.getOpenConnections() > 0) {
        try {
          session.execute(version.setNode(node)).forEach(row -> versions.add(row.getUuid(0)));
        } catch (DriverException goingDown) {
          return false;
        }
      }
    }
    return versions.size() <= 1;
  }

  private static String withRecord(String cql, TableRecord record) {
    ParsedCql parsed = CqlParser.parse(cql);
    Command.Comment option = ((Command.CreateTable) parsed.command()).comment();
    return parsed.text().substring(0, option.span().start())
        + option.replacement(TableComment.of(option.text()).withRecord(record).toString())
        + parsed.text().substring(option.span().end());
  }

  private static boolean await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return true;
  }
}
