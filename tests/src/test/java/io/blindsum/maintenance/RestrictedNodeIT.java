package io.blindsum.maintenance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.cluster.LocalClusterBuilder;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes with guardrails or with UDF threads off, as a role that is no superuser finds them. */
class RestrictedNodeIT {
  private static final String TABLE = "CREATE TABLE KS.t (k int PRIMARY KEY, v int, s set<int>)";
  private static final String MOVING =
      "tables.\"KS.t\" { stored-as = t2, migration = dual-write, v { type = int } }";

  private static GuardedNode shared;

  private final String keyspace = SharedNode.newKeyspaceName();
  @TempDir Path directory;
  private GuardedNode node = shared;
  private Workspace clerk;

  /** A node, and a superuser's session. Without authentication, no guardrail would apply. */
  private record GuardedNode(LocalCluster cluster, CqlSession admin) implements AutoCloseable {
    static GuardedNode start(LocalClusterBuilder builder) {
      LocalCluster cluster =
          builder
              .setting("authenticator", "PasswordAuthenticator")
              .jvmOption("-XX:TieredStopAtLevel=1")
              .jvmOption("-Dcassandra.test.flush_local_schema_changes=false")
              .jvmOption("-Dcassandra.unsafesystem=true")
              .start();
      // Cassandra creates its first role some time after it starts to listen.
      CqlSession admin =
          await()
              .atMost(Duration.ofMinutes(2))
              .ignoreExceptions()
              .until(
                  () ->
                      CqlSession.builder()
                          .addContactPoint(cluster.contactPoint())
                          .withLocalDatacenter(LocalCluster.DATACENTER)
                          .withAuthCredentials("cassandra", "cassandra")
                          .withConfigLoader(SharedNode.driverSettings().build())
                          .build(),
                  Objects::nonNull);
      admin.execute("CREATE ROLE clerk WITH LOGIN = true AND PASSWORD = 'clerk'");
      return new GuardedNode(cluster, admin);
    }

    @Override
    public void close() {
      admin.close();
      cluster.close();
    }
  }

  @BeforeAll
  static void startNode() {
    shared =
        GuardedNode.start(
            SharedNode.patientNode()
                .setting("user_defined_functions_threads_enabled", "false")
                .setting("allow_insecure_udfs", "true")
                .setting("table_properties_disallowed", "[default_time_to_live, crc_check_chance]")
                .setting("table_properties_ignored", "[comment, gc_grace_seconds]")
                .setting("minimum_timestamp_fail_threshold", "1h")
                .setting("maximum_timestamp_fail_threshold", "1h"));
  }

  @AfterAll
  static void stopNode() {
    if (shared != null) {
      shared.close();
    }
  }

  @Test
  void should_install_the_functions_and_sum_with_them() {
    setUp(
        "tables.\"KS.t\" { v { type = int }, w { type = int, scheme = paillier, modulus-bits = 2048 } }");
    query("CREATE TABLE KS.t (k int, c int, v int, w int, PRIMARY KEY (k, c))");
    run("install", "--keyspace=KS").succeeded();

    // Each command writes in a stream of its own, so that both parts of the state must grow.
    for (int first = 0; first < 300; first += 100) {
      query(
          IntStream.range(first, first + 100)
              .mapToObj(c -> "INSERT INTO KS.t (k, c, v) VALUES (1, %d, %<d)".formatted(c))
              .collect(joining(";")));
    }
    query("UPDATE KS.t SET w = 21 WHERE k = 1 AND c IN (1, 2)");

    assertThat(query("SELECT sum(v), sum(w) FROM KS.t", "--aggregation=server"))
        .endsWith("44850,42");
  }

  @Test
  void should_keep_write_times_that_are_past_the_limits_through_every_job() throws IOException {
    setUp(
        MOVING,
        TABLE,
        "INSERT INTO KS.t (k, v, s) VALUES (1, 1, {1}) USING TIMESTAMP 1000",
        "UPDATE KS.t USING TIMESTAMP 2000 SET s = s + {2} WHERE k = 1",
        "INSERT INTO KS.t (k, v) VALUES (2, 2) USING TIMESTAMP 9000000000000000",
        "INSERT INTO KS.t (k) VALUES (3)",
        "INSERT INTO KS.t (k, v) VALUES (4, 4) USING TIMESTAMP 4000");

    assertThat(run("migrate", "--table=KS.t", "--create-only").succeeded().err())
        .contains("is not written", "table_properties_ignored");
    query("UPDATE KS.t SET s = {4} WHERE k = 4 IF v = 4");
    run("migrate", "--table=KS.t", "--settle=0").succeeded();
    Files.writeString(
        clerk.config(), Files.readString(clerk.config()).replace("migration = dual-write,", ""));
    clerk.rotateAndActivate();
    run("reencrypt", "--table=KS.t").succeeded();

    String times = "SELECT k, s, writetime(v), writetime(s) FROM KS.";
    assertThat(admin(times + "t2")).hasSize(4).isEqualTo(admin(times + "t"));
    assertThat(query("SELECT sum(v) FROM KS.t")).endsWith("7");
  }

  @Test
  void should_stop_before_the_copy_if_an_option_cannot_be_kept() {
    setUp(
        MOVING,
        TABLE
            + " WITH default_time_to_live = 9000 AND gc_grace_seconds = 8000 AND min_index_interval = 64",
        "INSERT INTO KS.t (k, v) VALUES (1, 1)");

    String failure = run("migrate", "--table=KS.t").failure();
    assertThat(failure)
        .contains("table_properties_disallowed", "table_properties_ignored")
        .doesNotContain("crc_check_chance");
    assertThat(admin("SELECT k FROM KS.t2")).isEmpty();

    String advice = failure.split("`", -1)[1];
    assertThat(advice).endsWith("WITH default_time_to_live = 9000 AND gc_grace_seconds = 8000");
    admin(advice);
    run("migrate", "--table=KS.t", "--settle=0").succeeded();
    assertThat(admin("SELECT k FROM KS.t2")).hasSize(1);
    assertThat(admin("DESCRIBE TABLE KS.t2").get(0)).contains("min_index_interval = 64");
  }

  @Test
  void should_name_the_guardrail_that_makes_the_server_fail_on_a_record_among_options() {
    setUp("tables.\"KS.t\" { v { type = int } }");

    assertThat(
            run(
                    "query",
                    TABLE
                        + " WITH cdc = false AND speculative_retry = 'NONE' AND additional_write_policy = 'NONE' AND bloom_filter_fp_chance = 0.1 AND caching = {'keys': 'ALL'} AND memtable_flush_period_in_ms = 0")
                .failure())
        .contains("table_properties_ignored", "superuser");
  }

  @Test
  void should_work_without_a_record_but_retire_no_key_if_comments_are_ignored() {
    setUp("plain-tables = []");
    Path file = clerk.write("pay.csv", "id,pay\n1,40\n2,2\n");

    assertThat(run("load", file.toString(), "--table=KS.t", "--key=id").succeeded().err())
        .contains("table_properties_ignored");
    query("ALTER TABLE KS.t ADD note text");
    clerk.rotateAndActivate();
    run("reencrypt", "--table=KS.t").succeeded();

    assertThat(run("keys", "retire", "1", "--settle=0").failure())
        .contains("table_properties_ignored");
    assertThat(run("check", "--record").err()).contains("table_properties_ignored");
    assertThat(query("SELECT sum(pay) FROM KS.t")).endsWith("42");
  }

  @Test
  void should_name_the_guardrails_that_leave_no_way() {
    try (GuardedNode strict =
        GuardedNode.start(
            SharedNode.patientNode()
                .setting("table_properties_disallowed", "[comment]")
                .setting("user_timestamps_enabled", "false"))) {
      node = strict;
      setUp(
          MOVING + "\ntables.\"KS.other\" { v { type = int } }",
          TABLE,
          "UPDATE KS.t SET v = 1, s = s + {1} WHERE k = 1",
          "UPDATE KS.t SET s = s + {2} WHERE k = 1");
      Path file = clerk.write("pay.csv", "id,pay\n1,40\n");

      for (Outcome creation :
          List.of(
              run("migrate", "--table=KS.t"),
              run("load", file.toString(), "--table=KS.pay", "--key=id"),
              run("query", "CREATE TABLE KS.other (k int PRIMARY KEY, v int)"))) {
        assertThat(creation.failure())
            .contains("table_properties_disallowed", "record", "superuser");
      }
      admin("CREATE TABLE KS.t2 (k int PRIMARY KEY, v blob, s set<int>)");
      assertThat(run("migrate", "--table=KS.t").failure()).contains("user_timestamps", "superuser");

      clerk.configure(
          "datastax-java-driver.advanced.auth-provider { username = cassandra, password = cassandra }");
      run("migrate", "--table=KS.t", "--settle=0").succeeded();
      assertThat(admin("SELECT s FROM KS.t2")).isEqualTo(admin("SELECT s FROM KS.t"));
    }
  }

  /** Makes the keyspace, which {@code KS} stands for, and the clerk's config. */
  private void setUp(String policy, String... statements) {
    admin(
        "CREATE KEYSPACE KS WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    List.of(statements).forEach(this::admin);
    clerk = Workspace.create(directory);
    configure(policy);
    clerk.configure(
        """
        datastax-java-driver {
          basic.contact-points = ["127.0.0.1:%s"]
          advanced.auth-provider { class = PlainTextAuthProvider, username = clerk, password = clerk }
        }
        """
            .formatted(node.cluster().contactPoint().getPort()));
  }

  private void configure(String policy) {
    clerk.configure("blindsum {\n" + policy.replace("KS", keyspace) + "\n}");
  }

  private List<String> admin(String cql) {
    return node.admin().execute(cql.replace("KS", keyspace)).map(Row::getFormattedContents).all();
  }

  private Outcome run(String... command) {
    return clerk.runWithoutContact(
        Stream.of(command)
            .map(word -> word.replaceAll("\\bKS\\b", keyspace))
            .toArray(String[]::new));
  }

  private List<String> query(String cql, String... options) {
    Stream<String> command =
        Stream.concat(Stream.of("query", cql, "--format=csv"), Stream.of(options));
    return run(command.toArray(String[]::new)).succeeded().lines();
  }
}
