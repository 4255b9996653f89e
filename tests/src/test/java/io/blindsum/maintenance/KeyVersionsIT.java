package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions whose keyrings differ: in their versions, or in being able to read. */
class KeyVersionsIT {
  private static final String TABLE =
      "CREATE TABLE $t (id int PRIMARY KEY, a int, b int, c int, d int, note text)";
  private static final String PUBLIC_KEY_COLUMNS =
      "b { type = int, scheme = paillier }, c { type = int, scheme = bgv },"
          + " d { type = int, scheme = ckks }, note { type = text }";

  private final Jobs jobs = new Jobs();

  @AfterEach
  void closeSessions() {
    jobs.close();
  }

  @Test
  void should_sum_mixed_versions_and_reload_the_keyring_of_a_running_session(
      @TempDir Path directory) {
    Workspace workspace = Workspace.create(directory);
    workspace.configure(
        "blindsum.tables.\"%s.t\" { a { type = int }, %s }"
            .formatted(jobs.keyspace, PUBLIC_KEY_COLUMNS));
    ServerFunctions.install(SharedNode.session(), jobs.keyspaceId);
    try (CqlSession running = EncryptedSession.wrap(SharedNode.newSession(), workspace.config())) {
      jobs.run(running, TABLE, insert(1, "a, b, c, d"), insert(2, "a, b, c, d"));
      workspace.runWithoutContact("keys", "rotate").succeeded();
      workspace.runWithoutContact("keys", "activate").succeeded();
      Policy policy = Policy.load(workspace.config());
      jobs.keyring = policy.openKeyring();
      jobs.policy = policy.withAggregation(Aggregation.SERVER);
      CqlSession restarted = jobs.application();
      jobs.run(restarted, insert(30, "a, b, c, d"), insert(40, "a, b, c, d"));

      assertThat(jobs.verify().counts()).hasSize(8).allMatch(count -> count.cells() == 2);
      assertThat(jobs.rows(restarted, "SELECT sum(a), sum(b), avg(b) FROM $t"))
          .containsExactly(List.of(73, 73, 18));
      assertThat(jobs.rows(running, "SELECT sum(a), sum(b), sum(c), sum(d) FROM $t"))
          .containsExactly(List.of(73, 73, 73, 73));
      assertThat(jobs.rows(running, "SELECT a FROM $t WHERE id = 40")).containsExactly(List.of(40));
    }
  }

  @Test
  void should_let_a_writer_keyring_insert_and_read_nothing() {
    jobs.protect("a { type = int }, " + PUBLIC_KEY_COLUMNS);
    ServerFunctions.install(SharedNode.session(), jobs.keyspaceId);
    CqlSession owner = jobs.application();
    jobs.run(owner, TABLE, insert(1, "b, c, d"));
    Keyring full = jobs.keyring;
    try (CellEngine engine = CellEngine.create(full)) {
      jobs.keyring =
          engine.writerKeyring(
              jobs.policy.tables().get(0).columns().entrySet().stream()
                  .map(
                      column ->
                          column.getValue().spec(jobs.keyspaceId, Jobs.TABLE, column.getKey()))
                  .filter(engine::isWritableByWriter)
                  .toList());
    }
    CqlSession writer = jobs.application();
    jobs.run(writer, insert(20, "b, c, d"), "UPDATE $t SET note = 'mine' WHERE id = 20");

    for (String query : List.of("b", "c", "d", "note", "sum(b)", "sum(c)")) {
      assertThatThrownBy(() -> jobs.rows(writer, "SELECT " + query + " FROM $t WHERE id = 20"))
          .hasMessageContaining("writer keyring");
    }
    assertThatThrownBy(() -> jobs.run(writer, insert(3, "a")))
        .hasMessageContaining("writer keyring");
    assertThatThrownBy(jobs::verify).hasMessageContaining("writer keyring");
    assertThat(jobs.rows(owner, "SELECT b, c, d, note FROM $t WHERE id = 20"))
        .containsExactly(List.of(20, 20, 20, "mine"));
    jobs.keyring = full;
    jobs.policy = jobs.policy.withAggregation(Aggregation.SERVER);
    assertThat(jobs.rows(jobs.application(), "SELECT sum(b), sum(c), sum(d) FROM $t"))
        .containsExactly(List.of(21, 21, 21));
  }

  /** A row whose id and given columns all hold one number. */
  private static String insert(int number, String columns) {
    String values = columns.replaceAll("\\w+", String.valueOf(number));
    return "INSERT INTO $t (id, %s) VALUES (%d, %s)".formatted(columns, number, values);
  }
}
