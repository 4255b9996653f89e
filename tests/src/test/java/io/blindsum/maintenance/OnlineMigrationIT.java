package io.blindsum.maintenance;

import static io.blindsum.maintenance.Wire.NUMBER;
import static io.blindsum.maintenance.Wire.WORD;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Migrations of an encrypted table that two instances of an application never stop using. */
class OnlineMigrationIT {
  private static final String FIRST =
      "id { type = text, equality = true }, balance.type = bigint, note.type = text";
  private static final String WITH_EMAIL = FIRST + ", email.type = text, stored-as = t2";
  private static final String WITH_EQUALITY =
      WITH_EMAIL + ", note { equality = true, key-version = 2 }, stored-as = t3";
  private static final String WITH_NEW_KEY = WITH_EQUALITY + ", id.key-version = 2, stored-as = t4";

  private final Jobs jobs = new Jobs();
  private final Wire wire = new Wire();
  @TempDir Path directory;

  OnlineMigrationIT() throws IOException {}

  @AfterEach
  void closeSessions() throws IOException {
    jobs.close();
    wire.close();
  }

  @Test
  void should_encrypt_a_column_add_equality_and_move_a_key_with_no_loss_and_no_leak()
      throws Exception {
    jobs.rotate();
    jobs.protect(FIRST);
    jobs.jobSession = wire.connect();
    jobs.plain("CREATE TABLE $twin " + Instance.COLUMNS);
    CqlSession first = application();
    String sharedRow = " (id, balance) VALUES (" + Instance.SHARED_ROW + ", %d)";
    jobs.run(
        first,
        "CREATE TABLE $t " + Instance.COLUMNS,
        "INSERT INTO $t" + sharedRow.formatted(NUMBER));
    try (Instance one = new Instance(jobs, 1, first);
        Instance two = new Instance(jobs, 2, application())) {
      List<Instance> both = List.of(one, two);

      migrate(both, FIRST, WITH_EMAIL, "t");
      assertThat(wire.saw(Instance.EMAIL)).as("the column that was plain").isTrue();
      wire.forget();
      migrate(both, WITH_EMAIL, WITH_EQUALITY, "t2");
      CqlSession last = migrate(both, WITH_EQUALITY, WITH_NEW_KEY, "t3");
      one.stop();
      two.stop();

      long increments = one.increments.get() + two.increments.get();
      assertThat(increments).isPositive();
      jobs.plain("INSERT INTO $twin" + sharedRow.formatted(NUMBER + increments));
      for (String query :
          List.of(
              "SELECT id, balance, note, email FROM %s",
              "SELECT sum(balance), count(email) FROM %s",
              "SELECT id FROM %s WHERE note = '" + WORD + "3' ALLOW FILTERING")) {
        assertThat(jobs.rows(last, query.formatted("$t")))
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(
                jobs.rows(SharedNode.session(), query.formatted("$twin")));
      }
    }
    assertThat(jobs.verify().counts()).hasSize(4).allMatch(count -> count.keyVersion() == 2);
    assertThat(wire.saw(Instance.EMAIL)).isFalse();
    assertThat(wire.leaks()).isEmpty();

    String careless = "UPDATE " + jobs.keyspace + ".twin SET balance = %s WHERE id = %s";
    jobs.jobSession.execute(careless.formatted("?", "?"), NUMBER + 7, WORD);
    jobs.jobSession.execute(careless.formatted(NUMBER + 60_000, "'x'"));
    assertThat(wire.leaks()).as("a word, and a number as text and as bytes").hasSize(3);
  }

  /** Takes the table from one entry to the next, and returns a session under that one. */
  private CqlSession migrate(List<Instance> instances, String before, String after, String old)
      throws Exception {
    String migrating = after + ", migrate-from { " + before + " }, migration = ";
    jobs.protect(migrating + "dual-write");
    jobs.createNewTable();
    rollOut(instances);
    jobs.plain("TRUNCATE $" + jobs.policy.tables().get(0).storedName());
    MigrationReport report = jobs.migrate(directory, Duration.ofMinutes(2));
    assertThat(jobs.problems).isEmpty();
    assertThat(report.rows()).isGreaterThan(80);

    jobs.protect(migrating + "read-new");
    rollOut(instances);
    instances.forEach(instance -> instance.setConditionalWrites(false));
    jobs.protect(after);
    CqlSession last = rollOut(instances);
    instances.forEach(instance -> instance.setConditionalWrites(true));
    jobs.plain("DROP TABLE $" + old);
    assertThat(wire.leaks()).isEmpty();
    return last;
  }

  /**
   * Restarts the instances one by one under the present policy, and returns the last one's session.
   */
  private CqlSession rollOut(List<Instance> instances) throws Exception {
    CqlSession session = null;
    for (Instance instance : instances) {
      session = application();
      instance.switchTo(session);
    }
    return session;
  }

  private CqlSession application() {
    return jobs.application(wire.connect());
  }
}
