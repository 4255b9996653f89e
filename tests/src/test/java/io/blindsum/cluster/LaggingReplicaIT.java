package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Maintenance on three replicas, of which the third has missed writes and gets no hints. */
class LaggingReplicaIT {
  private static final int ROWS = 60;
  private static final int DELETED = 10;

  @TempDir Path directory;
  private LocalCluster cluster;
  private Workspace workspace;

  /** One story, since each start of a node is costly. */
  @Test
  void should_base_no_write_on_what_one_replica_lacks() {
    try (LocalCluster started =
        SharedNode.patientNode().nodes(3).setting("hinted_handoff_enabled", "false").start()) {
      cluster = started;
      createTables();
      cluster.stop(3);
      writeWithoutTheThirdNode();
      cluster.start(3);
      awaitNodes(3);

      migrateRowsThatAreOnlyAKey();
      run("keys", "retire", "1", "--settle=0");

      cluster.stop(1);
      cluster.stop(2);
      readFromTheThirdNodeAlone();
    }
  }

  private void createTables() {
    workspace = Workspace.create(directory);
    workspace.configure(
        """
        blindsum.tables."lag.pay".amount { type = int }
        blindsum.tables."lag.repaired" { stored-as = repaired_cells, amount { type = int } }
        blindsum.tables."lag.keys" { stored-as = cells, amount { type = int } }
        """);
    try (CqlSession plain = connect(1);
        CqlSession session = EncryptedSession.wrap(connect(1), workspace.config())) {
      new DriverBackend(plain)
          .alterSchema(
              "CREATE KEYSPACE lag WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
      new DriverBackend(plain)
          .alterSchema(
              "CREATE TABLE lag.keys (id int PRIMARY KEY, amount int) WITH read_repair = 'NONE'");
      new DriverBackend(plain)
          .alterSchema(
              "CREATE TABLE lag.repaired (id int, c int, note text STATIC, amount int, PRIMARY KEY (id, c))");
      new DriverBackend(session)
          .alterSchema(
              "CREATE TABLE lag.pay (id int PRIMARY KEY, amount int) WITH read_repair = 'NONE'");
      for (int id = 0; id < ROWS; id++) {
        String ttl = id % 2 == 0 ? "" : " USING TTL 50000";
        execute(
            session,
            ConsistencyLevel.ALL,
            "INSERT INTO lag.pay (id, amount) VALUES (%d, %d)%s".formatted(id, id, ttl));
      }
    }
    workspace.rotateAndActivate();
  }

  private void writeWithoutTheThirdNode() {
    awaitNodes(2);
    try (CqlSession plain = connect(1)) {
      for (int id = 0; id < ROWS; id++) {
        String ttl = id < DELETED ? " USING TTL 50000" : "";
        execute(
            plain, ConsistencyLevel.QUORUM, "INSERT INTO lag.keys (id) VALUES (" + id + ")" + ttl);
        execute(
            plain,
            ConsistencyLevel.QUORUM,
            "INSERT INTO lag.repaired (id, c) VALUES (" + id + ", 0)" + ttl);
        execute(
            plain,
            ConsistencyLevel.QUORUM,
            "UPDATE lag.repaired USING TTL 3600 SET note = 'x' WHERE id = " + id);
      }
      for (int id = 0; id < DELETED; id++) {
        execute(plain, ConsistencyLevel.QUORUM, "DELETE FROM lag.pay WHERE id = " + id);
      }
    }
    run("reencrypt", "--table=lag.pay");
  }

  private void migrateRowsThatAreOnlyAKey() {
    run("migrate", "--table=lag.keys", "--offline");
    run("migrate", "--table=lag.repaired", "--offline");

    try (CqlSession plain = connect(1)) {
      assertThat(
              execute(plain, ConsistencyLevel.ALL, "SELECT note FROM lag.repaired")
                  .map(row -> row.getString(0))
                  .all())
          .as("cells that a read in the future sees as expired")
          .hasSize(ROWS)
          .containsOnly("x");
      for (String table : List.of("lag.cells", "lag.repaired_cells")) {
        assertThat(keysIn(plain, table, 49_000)).hasSize(ROWS);
        assertThat(keysIn(plain, table, 50_001))
            .hasSize(ROWS - DELETED)
            .allMatch(id -> id >= DELETED);
      }
    }
  }

  /** The keys that a table will have in so many seconds. */
  private static List<Integer> keysIn(CqlSession plain, String table, int seconds) {
    int then = (int) (System.currentTimeMillis() / 1000) + seconds;
    return plain
        .execute(
            SimpleStatement.newInstance("SELECT id FROM " + table)
                .setConsistencyLevel(ConsistencyLevel.ALL)
                .setNowInSeconds(then))
        .map(row -> row.getInt(0))
        .all();
  }

  private void readFromTheThirdNodeAlone() {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsMatching(
            e -> e instanceof DriverException && !(e instanceof EncryptedResultException))
        .untilAsserted(
            () -> {
              try (CqlSession session = EncryptedSession.wrap(connect(3), workspace.config())) {
                List<Row> rows =
                    execute(
                            session,
                            ConsistencyLevel.ONE,
                            "SELECT id, amount, ttl(amount) FROM lag.pay")
                        .all();
                assertThat(rows)
                    .hasSize(ROWS - DELETED)
                    .allMatch(row -> row.getInt(1) == row.getInt(0))
                    .allMatch(row -> row.isNull(2) == (row.getInt(0) % 2 == 0));
                assertThat(
                        session
                            .execute("DESCRIBE TABLE lag.pay")
                            .one()
                            .getString("create_statement"))
                    .contains("read_repair = 'NONE'");
              }
            });
  }

  /** Waits until each running node can reach so many replicas. */
  private void awaitNodes(int count) {
    ConsistencyLevel level = count == 3 ? ConsistencyLevel.ALL : ConsistencyLevel.QUORUM;
    for (int node = 1; node <= count; node++) {
      int contact = node;
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptionsInstanceOf(DriverException.class)
          .untilAsserted(
              () -> {
                try (CqlSession plain = connect(contact)) {
                  Node coordinator =
                      plain.getMetadata().findNode(cluster.address(contact)).orElseThrow();
                  plain.execute(
                      SimpleStatement.newInstance("SELECT id FROM lag.keys WHERE id = -1")
                          .setConsistencyLevel(level)
                          .setNode(coordinator));
                  assertThat(plain.checkSchemaAgreement()).isTrue();
                }
              });
    }
  }

  private void run(String... command) {
    List<String> all = new ArrayList<>(List.of(command));
    InetSocketAddress first = cluster.address(1);
    all.add("--contact=" + first.getHostString() + ":" + first.getPort());
    workspace.runWithoutContact(all.toArray(String[]::new)).succeeded();
  }

  private static ResultSet execute(CqlSession session, ConsistencyLevel level, String cql) {
    return session.execute(SimpleStatement.newInstance(cql).setConsistencyLevel(level));
  }

  private CqlSession connect(int node) {
    return CqlSession.builder()
        .addContactPoint(cluster.address(node))
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(SharedNode.driverSettings().build())
        .build();
  }
}
