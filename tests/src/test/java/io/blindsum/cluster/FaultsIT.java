package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Loader;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills nodes under a table with three replicas, at QUORUM. {@code scripts/test --cluster} runs it
 * on ten nodes. A request may fail at any time, but one that succeeds must be exact.
 */
class FaultsIT {
  private static final int NODES = Integer.getInteger("blindsum.test.nodes", 3);
  private static final int ROWS = 5000;
  private static final long FACTOR = 1_000_003;
  private static final Keyring KEYRING = Keyring.generate();

  @TempDir static Path folder;
  private static LocalCluster cluster;
  private static Path config;
  private static Loader loader;

  @BeforeAll
  static void createTable() throws IOException {
    // With a periodic commit log, Cassandra itself forgets the last writes of a killed node.
    cluster =
        LocalCluster.builder()
            .nodes(NODES)
            .setting("commitlog_sync", "batch")
            .setting("commitlog_sync_period", "0ms")
            .setting("phi_convict_threshold", "8")
            .setting("native_transport_timeout", "60s")
            .setting("request_timeout", "60s")
            .setting("write_request_timeout", "30s")
            .setting("user_defined_functions_warn_timeout", "10s")
            .setting("user_defined_functions_fail_timeout", "30s")
            .start();
    config = Files.writeString(folder.resolve("blindsum.conf"), "blindsum {\n}\n");
    List<String> lines = new ArrayList<>(List.of("id,amount"));
    LongStream.rangeClosed(1, ROWS).forEach(id -> lines.add(id + "," + id * FACTOR));
    LoadOptions options =
        new LoadOptions("bank.pay")
            .withFile(Files.write(folder.resolve("pay.csv"), lines))
            .withKey("id")
            .withType("*", "bigint")
            .withReplication(3);
    loader = new Loader(options, LoadListener.SILENT);
    try (CqlSession plain = connect()) {
      loader.createTable(plain, config);
      ServerFunctions.install(plain, CqlIdentifier.fromCql("bank"));
    }
  }

  @AfterAll
  static void stopCluster() {
    if (cluster != null) {
      cluster.close();
    }
  }

  /** One story, since each start of a node is costly and each part needs the rows of the first. */
  @Test
  void should_lose_no_row_and_give_no_wrong_sum_while_nodes_are_killed()
      throws InterruptedException {
    Workspace workspace = Workspace.create(folder.resolve("proxy"));
    workspace.configure("blindsum.tables.\"bank.proxied\".amount { type = int }");
    workspace.configure("blindsum.plain-tables = [\"bank.*\"]");
    try (RunningProxy proxy = RunningProxy.start(workspace, cluster.contactPoint());
        CqlSession client = proxy.driver().build()) {
      client.execute("CREATE TABLE bank.proxied (id int PRIMARY KEY, amount int)");
      for (int i = 0; i < 6; i++) {
        // Each statement may go to another node, which must know the change already.
        client.execute("CREATE TABLE bank.plain" + i + " (id int PRIMARY KEY)");
        for (int id = 0; id < NODES; id++) {
          client.execute("SELECT * FROM bank.plain" + i + " WHERE id = " + id);
        }
      }
      PreparedStatement insert =
          client.prepare("INSERT INTO bank.proxied (id, amount) VALUES (?, ?)");
      killDuringLoad();
      useProxy(client, insert, 1);
      cluster.start(2);
      eventually(FaultsIT::hasEveryRow);
      killDuringAggregate();
      useProxy(client, insert, 2);
    }
    sumExactlyInBothModes();

    cluster.stop(2); // Nodes 2 and 3 are neighbours, so some rows are left with one replica.
    failWithTooFewReplicas();

    cluster.start();
    sumExactlyInBothModes();
    eventually(FaultsIT::hasEveryRow);
  }

  /** The client sees one node, which stays up. */
  private static void useProxy(CqlSession client, PreparedStatement insert, int amount) {
    eventually(
        () -> {
          for (int id = 0; id < 30; id++) {
            client.execute(insert.bind(id, amount).setConsistencyLevel(ConsistencyLevel.QUORUM));
          }
          SimpleStatement sum =
              SimpleStatement.newInstance("SELECT sum(amount) FROM bank.proxied")
                  .setConsistencyLevel(ConsistencyLevel.QUORUM);
          assertThat(client.execute(sum).one().getInt(0)).isEqualTo(30 * amount);
          return true;
        });
    assertThat(client.getMetadata().getNodes()).hasSize(1);
  }

  private static void killDuringLoad() {
    // The rows fill a dozen batches at the least.
    boolean done = load(() -> new Tripwire(connect(), 5, () -> cluster.kill(2)));
    assertThat(cluster.process(2)).isEmpty();
    if (!done) {
      eventually(() -> load(FaultsIT::connect));
    }
  }

  private static void killDuringAggregate() {
    // Each node's tokens take a split of their own.
    eventually(
        () -> {
          try (CqlSession session =
              encrypted(new Tripwire(connect(), 2, () -> cluster.kill(3)), Aggregation.SERVER)) {
            sumsExactly(session);
          } catch (DriverException e) {
            assertThat(e).isNotInstanceOf(EncryptedResultException.class);
          }
          return cluster.process(3).isEmpty();
        });
  }

  private static void sumExactlyInBothModes() {
    for (Aggregation mode : List.of(Aggregation.SERVER, Aggregation.CLIENT)) {
      eventually(
          () -> {
            try (CqlSession session = encrypted(connect(), mode)) {
              return sumsExactly(session);
            }
          });
    }
  }

  /** Until the nodes have noticed the deaths, the failure is a time-out. */
  private static void failWithTooFewReplicas() {
    for (Aggregation mode : Aggregation.values()) {
      eventually(
          () -> {
            try (CqlSession session = encrypted(connect(), mode)) {
              Throwable failure = catchThrowable(() -> sumsExactly(session));
              assertThat(failure).isInstanceOf(DriverException.class);
              return failure instanceof UnavailableException
                  || (failure instanceof AllNodesFailedException all
                      && all.getAllErrors().values().stream()
                          .flatMap(List::stream)
                          .anyMatch(UnavailableException.class::isInstance));
            }
          });
    }
  }

  /** Returns whether every row has been acknowledged. */
  private static boolean load(Supplier<CqlSession> sessions) {
    try {
      loader.load(sessions, config, () -> KEYRING);
      return true;
    } catch (BlindsumException e) {
      assertThat(e).hasCauseInstanceOf(DriverException.class);
      return false;
    }
  }

  private static boolean hasEveryRow() {
    try (CqlSession session = encrypted(connect(), Aggregation.AUTO)) {
      List<Row> rows = session.execute("SELECT id, amount FROM bank.pay").all();
      assertThat(rows.size()).isEqualTo(ROWS);
      assertThat(rows).allMatch(row -> row.getLong(1) == row.getLong(0) * FACTOR);
      return true;
    }
  }

  private static boolean sumsExactly(CqlSession session) {
    Row row = session.execute("SELECT count(amount), sum(amount) FROM bank.pay").one();
    assertThat(row.getLong(0)).isEqualTo(ROWS);
    assertThat(row.getLong(1)).isEqualTo(FACTOR * ROWS * (ROWS + 1) / 2);
    return true;
  }

  /** Repeats a step that the cluster fails. A wrong result ends the test at once. */
  private static void eventually(Callable<Boolean> step) {
    await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofMinutes(6))
        .until(() -> attempt(step));
  }

  private static boolean attempt(Callable<Boolean> step) throws Exception {
    try {
      return step.call();
    } catch (EncryptedResultException e) {
      throw e;
    } catch (DriverException e) {
      System.out.println("Trying again after " + e);
      return false;
    }
  }

  private static CqlSession encrypted(CqlSession plain, Aggregation mode) {
    return EncryptedSession.wrap(plain, Policy.load(config).withAggregation(mode), KEYRING);
  }

  private static CqlSession connect() {
    return CqlSession.builder()
        .addContactPoint(cluster.contactPoint())
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(
            SharedNode.driverSettings()
                .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                .build())
        .build();
  }
}
