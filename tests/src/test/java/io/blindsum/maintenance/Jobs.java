package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A keyspace, a policy and a keyring for one test, and the jobs over them with what they say. */
final class Jobs implements MaintenanceListener, AutoCloseable {

  static final CqlIdentifier TABLE = CqlIdentifier.fromCql("t");

  final String keyspace = SharedNode.newKeyspace();
  final CqlIdentifier keyspaceId = CqlIdentifier.fromCql(keyspace);
  final String table = keyspace + ".t";
  final List<String> notes = Collections.synchronizedList(new ArrayList<>());
  final List<String> problems = Collections.synchronizedList(new ArrayList<>());
  Keyring keyring = Keyring.generate();
  Policy policy;

  /** Whether a version was kept for equality columns when it was retired. */
  boolean narrowed;

  /** The plain session that jobs work through. */
  CqlSession jobSession = SharedNode.session();

  private final List<CqlSession> sessions = new ArrayList<>();

  /** Sets the policy of the table {@code t}. */
  void protect(String block) {
    policy = Policy.parse("blindsum.tables.\"%s.t\" { %s }".formatted(keyspace, block));
  }

  void rotate() {
    keyring = keyring.rotate().activate();
  }

  /** An application's session under the present policy and keyring. */
  CqlSession application() {
    return application(SharedNode.newSession());
  }

  CqlSession application(CqlSession plain) {
    CqlSession session = EncryptedSession.wrap(plain, policy, keyring);
    sessions.add(session);
    return session;
  }

  /** Runs statements in which {@code $} stands for the keyspace and its dot. */
  void run(CqlSession session, String... statements) {
    for (String cql : statements) {
      session.execute(cql.replace("$", keyspace + "."));
    }
  }

  void plain(String... statements) {
    run(SharedNode.session(), statements);
  }

  /** The rows of a query as they are at the given second. */
  List<List<Object>> rows(CqlSession session, String cql, int now) {
    SimpleStatement query = SimpleStatement.newInstance(cql.replace("$", keyspace + "."));
    return session.execute(query.setNowInSeconds(now)).map(Jobs::values).all();
  }

  List<List<Object>> rows(CqlSession session, String cql) {
    return rows(session, cql, now());
  }

  <T> T call(Function<Maintenance, T> work) {
    jobSession.refreshSchema(); // Another session may just have changed it.
    ScanLimits limits = new ScanLimits(ConsistencyLevel.QUORUM, 4, 0);
    try (Maintenance job = Maintenance.open(jobSession, policy, keyring, limits, this)) {
      return work.apply(job);
    }
  }

  /** Creates the new table of a dual-write. */
  void createNewTable() {
    call(job -> job.prepareMigration(table, null, false));
  }

  /** Copies the rows under dual-write, and compares the tables. */
  MigrationReport migrate(Path directory, Duration settle) {
    return call(
        job -> {
          Migration migration = job.prepareMigration(table, null, false);
          migration.copy(directory.resolve("checkpoint"), true);
          return migration.compare(settle, true);
        });
  }

  VerificationReport verify() {
    return call(job -> job.verify(table));
  }

  int requireUnused(int version) {
    return call(job -> job.retire(version, Duration.ZERO, () -> {}, () -> narrowed = true));
  }

  static int now() {
    return (int) (System.currentTimeMillis() / 1000);
  }

  static List<Object> values(Row row) {
    return IntStream.range(0, row.size()).mapToObj(row::getObject).toList();
  }

  @Override
  public void note(String text) {
    notes.add(text);
  }

  @Override
  public void problem(String text) {
    problems.add(text);
  }

  @Override
  public void close() {
    sessions.forEach(CqlSession::close);
  }
}
