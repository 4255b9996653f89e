package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Re-encrypting, verifying and retiring, on tables that stand still. */
class ReencryptIT {
  private final Jobs jobs = new Jobs();
  @TempDir Path directory;

  @AfterEach
  void closeSessions() {
    jobs.close();
  }

  @Test
  void should_keep_write_times_expiry_statics_and_row_liveness() {
    jobs.protect("s { type = int }, a { type = int }, b { type = \"set<text>\" }");
    CqlSession old = jobs.application();
    jobs.run(
        old,
        "CREATE TABLE $t (p int, c int, s int static, a int, b set<text>, PRIMARY KEY (p, c))"
            + " WITH default_time_to_live = 50000",
        "INSERT INTO $t (p, c, s, a, b) VALUES (1, 1, 1, 1, {'x'}) USING TIMESTAMP 5 AND TTL 0",
        "UPDATE $t USING TIMESTAMP -9 AND TTL 70000 SET a = 2 WHERE p = 1 AND c = 2",
        "UPDATE $t SET b = {'y', 'z'} WHERE p = 1 AND c = 2",
        "INSERT INTO $t (p, s) VALUES (2, 2) USING TTL 60000",
        "INSERT INTO $t (p, c) VALUES (3, 1)");
    // A coordinator whose clock is ahead gives a cell a shorter TTL than a rewrite would.
    String ahead = "UPDATE " + jobs.keyspace + ".t USING TTL 9000 SET a = 4 WHERE p = 4 AND c = 1";
    old.execute(SimpleStatement.newInstance(ahead).setNowInSeconds(Jobs.now() + 3600));
    String all = "SELECT p, c, s, a, b, writetime(s), writetime(a), ttl(s), ttl(a) FROM $t";
    int now = Jobs.now();
    List<List<Object>> before = jobs.rows(old, all, now);

    jobs.rotate();
    assertThat(reencrypt()).isEqualTo(new ReencryptionReport(7, 7, 0));
    assertThat(reencrypt()).isEqualTo(new ReencryptionReport(7, 0, 0));
    assertThat(jobs.requireUnused(1)).isEqualTo(1);

    jobs.keyring = jobs.keyring.retire(1);
    CqlSession current = jobs.application();
    assertThat(jobs.rows(current, all, now)).isEqualTo(before);
    jobs.run(current, "DELETE a, b FROM $t WHERE p = 1 AND c IN (1, 2)");
    assertThat(jobs.rows(current, "SELECT c FROM $t WHERE p = 1")).containsExactly(List.of(1));
  }

  @Test
  void should_page_through_a_wide_partition_and_count_its_static_cell_once() {
    jobs.protect("s { type = int }, a { type = int }");
    CqlSession old = jobs.application();
    jobs.run(old, "CREATE TABLE $t (p int, c int, s int static, a int, PRIMARY KEY (p, c))");
    for (int c = 0; c < 100; c++) {
      jobs.run(old, "INSERT INTO $t (p, c, s, a) VALUES (1, %d, 1, 1)".formatted(c));
    }
    jobs.rotate();

    assertThat(reencrypt()).isEqualTo(new ReencryptionReport(101, 101, 0));
    assertThat(jobs.verify().counts())
        .containsExactlyInAnyOrder(count("s", 2, 1), count("a", 2, 100));
  }

  @Test
  void should_not_prolong_cells_that_expire_while_it_runs() {
    jobs.protect("a { type = int }");
    CqlSession old = jobs.application();
    jobs.run(old, "CREATE TABLE $t (id int PRIMARY KEY, a int)");
    jobs.rotate();
    for (int id = 0; id < 60; id++) {
      jobs.run(old, "UPDATE $t USING TTL %d SET a = 1 WHERE id = %d".formatted(1 + id % 3, id));
    }
    int allExpired = Jobs.now() + 3;

    assertThat(reencrypt().failedRows()).isZero();
    assertThat(jobs.rows(SharedNode.session(), "SELECT id FROM $t", allExpired)).isEmpty();
  }

  @Test
  void should_change_scheme_and_scale_only_with_a_new_key_version() {
    jobs.protect("a { type = decimal, scale = 2 }");
    jobs.run(
        jobs.application(),
        "CREATE TABLE $t (id int PRIMARY KEY, a decimal)",
        "INSERT INTO $t (id, a) VALUES (1, 1.5)",
        "INSERT INTO $t (id, a) VALUES (2, 77.25)");
    jobs.protect("a { type = decimal, scale = 1, scheme = bgv }");
    assertThatThrownBy(this::reencrypt).hasMessageContaining("keys rotate");

    jobs.rotate();
    assertThat(reencrypt()).isEqualTo(new ReencryptionReport(2, 1, 1));
    assertThat(jobs.problems)
        .singleElement()
        .asString()
        .startsWith("id = 2: ")
        .doesNotContain("77.25");
    assertThat(jobs.rows(jobs.application(), "SELECT a FROM $t"))
        .containsExactlyInAnyOrder(
            List.of(new BigDecimal("1.5")), List.of(new BigDecimal("77.25")));
    assertThat(cell("a", "id = 1").remaining()).isGreaterThan(19_000);
  }

  @Test
  void should_list_damaged_rows_without_the_value_of_an_encrypted_key() {
    jobs.protect("mail { type = text, equality = true }, a { type = int }, b { type = int }");
    jobs.run(
        jobs.application(),
        "CREATE TABLE $t (n int, mail text, a int, b int, PRIMARY KEY ((n, mail)))",
        "INSERT INTO $t (n, mail, a, b) VALUES (1, 'ann@example.org', 1, 1)",
        "INSERT INTO $t (n, mail, a, b) VALUES (2, 'bob@example.org', 2, 2)");
    String key = "n = 2 AND mail = " + ByteUtils.toHexString(cell("mail", "n = 2 ALLOW FILTERING"));
    jobs.plain("UPDATE $t SET a = " + ByteUtils.toHexString(cell("b", key)) + " WHERE " + key);
    jobs.rotate();

    assertThat(reencrypt()).isEqualTo(new ReencryptionReport(4, 3, 1));
    assertThat(jobs.notes).singleElement().asString().contains("mail stays on key-version 1");
    VerificationReport result = jobs.verify();
    assertThat(result.damagedRows()).isEqualTo(1);
    assertThat(result.counts())
        .containsExactlyInAnyOrder(count("a", 2, 1), count("b", 2, 2), count("mail", 1, 2));
    assertThat(jobs.problems)
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).startsWith(key + ": ").doesNotContain("bob@"));
    jobs.protect("mail { type = text, equality = true, key-version = 2 }");
    assertThat(jobs.verify().damagedRows()).isEqualTo(2);
    assertThatThrownBy(() -> jobs.requireUnused(1)).hasMessageContaining("t.a (1 cells)");

    jobs.plain("DELETE a FROM $t WHERE " + key);
    jobs.requireUnused(1);
    assertThat(jobs.narrowed).isTrue();
  }

  @Test
  void should_not_retire_a_version_that_any_matching_keyspace_needs() {
    String name = "any_" + jobs.keyspace;
    String other = SharedNode.newKeyspace();
    jobs.policy = Policy.parse("blindsum.tables.\"*." + name + "\".s.type = int");
    Keyring first = jobs.keyring;
    jobs.rotate();
    assertThatThrownBy(() -> jobs.requireUnused(1)).hasMessageContaining("none of the policy's");
    assertThatThrownBy(() -> jobs.requireUnused(2)).hasMessageContaining("older than the active");

    String columns = name + " (p int, c int, s blob static, PRIMARY KEY (p, c))";
    jobs.plain("CREATE TABLE $" + columns, "CREATE TABLE " + other + "." + columns);
    assertThat(jobs.requireUnused(1)).isEqualTo(2);
    // A writer of the first release ignores the mark.
    jobs.plain("ALTER TABLE " + other + "." + name + " WITH comment = ''");
    try (CqlSession old = EncryptedSession.wrap(SharedNode.newSession(), jobs.policy, first)) {
      old.execute("INSERT INTO " + other + "." + name + " (p, s) VALUES (1, 1)");
    }
    assertThatThrownBy(() -> jobs.requireUnused(1)).hasMessageContaining(other + "." + name + ".s");
  }

  @Test
  void should_refuse_what_could_do_harm() throws IOException {
    jobs.protect("a { type = int }");
    jobs.plain("CREATE TABLE $t (id int PRIMARY KEY, a blob) WITH gc_grace_seconds = 0");
    assertThatThrownBy(this::reencrypt).hasMessageContaining("gc_grace_seconds");

    jobs.plain("ALTER TABLE $t WITH gc_grace_seconds = 300");
    Path file = Files.writeString(directory.resolve("checkpoint"), "something else");
    assertThatThrownBy(this::reencrypt).hasMessageContaining("is not a checkpoint");
    assertThat(file).hasContent("something else");

    jobs.run(jobs.application(), "INSERT INTO $t (id, a) VALUES (1, 1)");
    jobs.rotate();
    Files.writeString(file, "blindsum-checkpoint 0123 " + "ff".repeat(32));
    assertThat(reencrypt().rewrittenCells()).as("after another job's checkpoint").isEqualTo(1);
  }

  private ReencryptionReport reencrypt() {
    Path checkpoint = directory.resolve("checkpoint");
    return jobs.call(job -> job.reencrypt(jobs.table, List.of(), checkpoint));
  }

  private ByteBuffer cell(String column, String where) {
    String cql = "SELECT " + column + " FROM $t WHERE " + where;
    return (ByteBuffer) jobs.rows(SharedNode.session(), cql).get(0).get(0);
  }

  private static VerificationReport.VersionCount count(String column, int version, long cells) {
    return new VerificationReport.VersionCount(CqlIdentifier.fromCql(column), version, cells);
  }
}
