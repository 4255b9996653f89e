package io.blindsum.keys;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import io.blindsum.EncryptedSession;
import io.blindsum.EncryptedSessionBuilder;
import io.blindsum.ServerFunctions;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.DraftFile;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Loader;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import io.blindsum.testing.LogCapture;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions and commands that run while their keyring file changes. */
class NoRestartIT {
  private final String keyspace = SharedNode.newKeyspace();
  private final String table = keyspace + ".t";
  private final List<CqlSession> sessions = new ArrayList<>();
  @TempDir Path directory;
  private Workspace admin;
  private int mounts;

  @BeforeEach
  void createTable() {
    admin = Workspace.create(directory.resolve("admin"));
    admin.configure("blindsum.tables.\"" + table + "\" { " + RotatingTraffic.COLUMNS + " }");
    admin.query(RotatingTraffic.TABLE.formatted(table));
  }

  @AfterEach
  void close() {
    sessions.forEach(CqlSession::close);
  }

  private EncryptedSessionBuilder builder() {
    EncryptedSessionBuilder builder = EncryptedSession.builder();
    builder.withConfigLoader(
        SharedNode.driverSettings()
            .withStringList(DefaultDriverOption.CONTACT_POINTS, List.of(SharedNode.contact()))
            .withString(
                DefaultDriverOption.LOAD_BALANCING_LOCAL_DATACENTER, LocalCluster.DATACENTER)
            .withStringList(
                DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of(keyspace))
            .withStringList(DefaultDriverOption.METRICS_SESSION_ENABLED, List.of("connected-nodes"))
            .build());
    return builder;
  }

  private EncryptedSession open(Policy policy) {
    EncryptedSession session = builder().withPolicy(policy).build();
    sessions.add(session);
    return session;
  }

  private static long gauge(CqlSession session, String name) {
    return (Long)
        session
            .getMetrics()
            .orElseThrow()
            .getRegistry()
            .getGauges()
            .get(session.getName() + ".blindsum." + name)
            .getValue();
  }

  private static void awaitGauge(CqlSession session, String name, long value) {
    await().atMost(Duration.ofMinutes(1)).until(() -> gauge(session, name) == value);
  }

  /** Publishes the administrator's files as Kubernetes does a secret, and returns the config. */
  private Path mount() throws IOException {
    Path pod = Files.createDirectories(directory.resolve("pod"));
    Path next = Files.createDirectory(pod.resolve("..v" + ++mounts));
    for (Path file : List.of(admin.config(), admin.keyring())) {
      Files.copy(file, next.resolve(file.getFileName()));
      if (mounts == 1) {
        Files.createSymbolicLink(
            pod.resolve(file.getFileName()), Path.of("..data").resolve(file.getFileName()));
      }
    }
    Files.move(
        Files.createSymbolicLink(pod.resolve("..data_tmp"), next.getFileName()),
        pod.resolve("..data"),
        StandardCopyOption.ATOMIC_MOVE);
    return pod.resolve(admin.config().getFileName());
  }

  private Outcome keys(String... command) {
    return admin
        .runWithoutContact(
            Stream.concat(Stream.of("keys"), Stream.of(command)).toArray(String[]::new))
        .succeeded();
  }

  @Test
  void should_fail_no_statement_of_two_sessions_in_a_full_rotation() throws Exception {
    ServerFunctions.install(SharedNode.session(), CqlIdentifier.fromCql(keyspace));
    EncryptedSession direct = open(Policy.load(admin.config()));
    EncryptedSession mounted = open(Policy.load(mount()).withAggregation(Aggregation.SERVER));
    String oldCell = "SELECT salary FROM " + table + " WHERE client = 0 AND id = 100";
    ByteBuffer kept;
    try (LogCapture log = new LogCapture();
        RotatingTraffic one = new RotatingTraffic(direct, table, 0);
        RotatingTraffic other = new RotatingTraffic(mounted, table, 1)) {
      log.setLevel("com.datastax", Level.OFF);
      kept = SharedNode.session().execute(oldCell).one().getByteBuffer(0);
      for (int version = 2; version <= 3; version++) {
        keys("rotate");
        mount();
        keys("activate");
        awaitGauge(direct, "key-version", version);
        other.keepGoing();
        mount();
        awaitGauge(mounted, "key-version", version);
        one.keepGoing();
        other.keepGoing();
        admin.run("reencrypt", "--table", table).succeeded();
        admin.run("keys", "retire", String.valueOf(version - 1), "--settle=1").succeeded();
        mount();
        one.keepGoing();
        other.keepGoing();
      }
      assertThat(log.text()).doesNotContain("not reloaded");
    }

    assertThat(admin.run("verify", "--table", table).succeeded().lines())
        .contains(
            "salary: 300 cells of key version 3",
            "bonus: 300 cells of key version 3",
            "email: 300 cells of key version 1");
    SharedNode.session()
        .execute("UPDATE " + table + " SET salary = ? WHERE client = 0 AND id = 100", kept);
    for (CqlSession session : sessions) {
      assertThatThrownBy(() -> session.execute(oldCell)).hasMessageContaining("retired");
    }
  }

  @Test
  void should_keep_its_keys_and_report_each_bad_file() throws Exception {
    byte[] older = Files.readAllBytes(admin.keyring());
    admin.rotateAndActivate();
    Policy policy = Policy.load(admin.config());
    EncryptedSession session = open(policy);
    byte[] good = Files.readAllBytes(admin.keyring());
    Keyring keyring = policy.openKeyring();
    Map<String, byte[]> bad = new LinkedHashMap<>();
    bad.put("damaged", Arrays.copyOf(good, good.length - 9));
    bad.put("older than", older);
    bad.put(
        "wrong passphrase",
        sealed(keyring.rotate().activate(), Passphrase.wrapper("another".toCharArray())));
    bad.put("keyring-id", sealed(Keyring.generate(), policy.keyWrapper()));
    bad.put("key-version 1", sealed(keyring.retire(1), policy.keyWrapper()));
    bad.put("no such file", null);

    try (LogCapture log = new LogCapture()) {
      log.setLevel("com.datastax", Level.OFF);
      for (Map.Entry<String, byte[]> file : bad.entrySet()) {
        if (file.getValue() == null) {
          Files.delete(admin.keyring());
        } else {
          DraftFile.replace(admin.keyring(), file.getValue());
        }
        await().atMost(Duration.ofMinutes(1)).until(() -> log.text().contains(file.getKey()));
        session.execute(
            "INSERT INTO " + table + " (client, id, email, note) VALUES (0, 0, 'e', ?)",
            file.getKey());
        assertThat(session.execute("SELECT note FROM " + table).one().getString(0))
            .isEqualTo(file.getKey());
        assertThat(gauge(session, "keyring-stale")).isEqualTo(1);
        assertThat(gauge(session, "key-version")).isEqualTo(2);
      }
      assertThat(log.text().lines().filter(line -> line.contains("old keys stay in use")))
          .hasSize(bad.size());
    }
    assertThat(session.check().mismatches()).singleElement().asString().contains("no such file");

    KeyringFile.create(admin.keyring(), keyring.rotate().activate(), policy.keyWrapper());
    awaitGauge(session, "keyring-stale", 0);
    assertThat(gauge(session, "key-version")).isEqualTo(3);
  }

  private byte[] sealed(Keyring keyring, KeyWrapper wrapper) throws IOException {
    Path file = directory.resolve(UUID.randomUUID().toString());
    KeyringFile.create(file, keyring, wrapper);
    return Files.readAllBytes(file);
  }

  @Test
  void should_follow_a_change_of_the_passphrase_and_end_its_thread_when_closed()
      throws IOException {
    EncryptedSession session = open(Policy.load(admin.config()));
    Thread watcher =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals(session.getName() + "-keyring"))
            .findAny()
            .orElseThrow();

    keys("passphrase", "--new-passphrase-file=" + admin.write("next", "battery staple"));
    admin.write("passphrase", "battery staple");
    admin.rotateAndActivate();

    awaitGauge(session, "key-version", 2);
    session.close();
    await().atMost(Duration.ofMinutes(1)).until(() -> !watcher.isAlive());
  }

  @Test
  void should_reencrypt_to_a_version_that_is_activated_meanwhile() {
    EncryptedSession session = open(Policy.load(admin.config()));
    IntStream.range(0, 100)
        .forEach(
            id ->
                session.execute(
                    "INSERT INTO " + table + " (client, id, note) VALUES (?, 0, 'a')", id));
    admin.rotateAndActivate();
    CompletableFuture<Outcome> job =
        CompletableFuture.supplyAsync(
            () -> admin.run("reencrypt", "--table", table, "--columns=note", "--rate=20"));
    await().atMost(Duration.ofMinutes(1)).until(() -> versionsOfNotes().contains(2));

    admin.rotateAndActivate();
    job.join().succeeded();

    assertThat(versionsOfNotes()).containsExactly(3);
  }

  @Test
  void should_move_a_running_load_to_the_version_that_is_activated() {
    Policy policy = Policy.load(admin.config());
    EncryptedSession witness = open(policy);
    String rows =
        IntStream.range(0, 100)
            .mapToObj(id -> id + ",0,a\n")
            .collect(joining("", "client,id,note\n", ""));
    LoadOptions options = new LoadOptions(table).withFile(admin.write("rows.csv", rows));
    // The first report of progress comes once the load has its session, and before its first row.
    AtomicBoolean rotated = new AtomicBoolean();
    LoadListener rotating =
        new LoadListener() {
          @Override
          public void progress(long done, long total) {
            if (!rotated.getAndSet(true)) {
              admin.rotateAndActivate();
              awaitGauge(witness, "key-version", 2);
              LockSupport.parkNanos(
                  Duration.ofSeconds(2).toNanos()); // The load looks once a second.
            }
          }
        };

    new Loader(options, rotating)
        .loadFollowing(SharedNode::newSession, admin.config(), policy::keyringSource);

    assertThat(versionsOfNotes()).containsExactly(2);
  }

  private Set<Integer> versionsOfNotes() {
    return SharedNode.session().execute("SELECT note FROM " + table).all().stream()
        .map(row -> CellHeader.of(row.getByteBuffer(0)).keyVersion())
        .collect(Collectors.toSet());
  }
}
