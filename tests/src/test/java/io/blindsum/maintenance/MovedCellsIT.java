package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedResultException;
import io.blindsum.PolicyCheck;
import io.blindsum.ServerFunctions;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a role that may write, and has no key, gets from copying cells. */
class MovedCellsIT {
  private static final String TABLE =
      "CREATE TABLE $t (mail text, p decimal, c int, s int STATIC, v int, PRIMARY KEY ((mail, p), c))";
  private static final String OWN = " WHERE mail = 'eve' AND p = 1.0";

  private final Jobs jobs = new Jobs();
  private CqlSession session;

  @AfterEach
  void close() {
    jobs.close();
  }

  private void fill(String scheme) {
    String column = "{ type = int, scheme = " + scheme + " }";
    jobs.protect("mail { type = text, equality = true }, s " + column + ", v " + column);
    ServerFunctions.install(SharedNode.session(), jobs.keyspaceId);
    session = jobs.application();
    jobs.run(
        session,
        TABLE,
        "UPDATE $t SET s = 900, v = 9000 WHERE mail IN ('ada', 'eve') AND p IN (1.0, 2) AND c IN (1, 2)",
        "UPDATE $t SET s = 900, v = 9000 WHERE mail = 'eve' AND p = 1.00 AND c = 1");
    assertThat(jobs.rows(session, "SELECT sum(v), sum(s) FROM $t"))
        .containsExactly(List.of(81_000, 8100));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "symmetria", "paillier", "ckks", "bgv"})
  void should_fail_reads_sums_and_verify_wherever_the_cell_came_from(String scheme) {
    fill(scheme);
    Row own = stored("'eve'", "1.0", 1);
    List<Row> partitions =
        List.of(stored("'ada'", "1.0", 1), stored("'eve'", "2", 1), stored("'eve'", "1.00", 1));

    for (Row other :
        Stream.concat(partitions.stream(), Stream.of(stored("'eve'", "1.0", 2))).toList()) {
      assertRefused("v", own, other);
    }
    for (Row other : partitions) {
      assertRefused("s", own, other);
    }

    assertThat(jobs.rows(session, "SELECT s, v FROM $t" + OWN + " AND c = 1"))
        .containsExactly(List.of(900, 9000));
    assertThat(
            session.execute(
                "SELECT v FROM " + jobs.table + " WHERE p = ? AND mail = ?",
                new BigDecimal("1.0"),
                "eve"))
        .map(row -> row.getInt(0))
        .containsExactly(9000, 9000);
    assertThat(jobs.verify().damagedRows()).isZero();
  }

  private void assertRefused(String column, Row own, Row other) {
    put(own, column, other.getByteBuffer(column));
    String row = OWN + " AND c = 1";
    for (String cql :
        List.of(
            "SELECT %s FROM $t" + OWN,
            "SELECT * FROM $t" + row,
            "SELECT JSON * FROM $t" + row,
            "SELECT toJson(%s) FROM $t" + OWN,
            "SELECT sum(%s) FROM $t",
            "SELECT avg(%s) FROM $t" + OWN,
            "SELECT %s, count(*) FROM $t" + OWN,
            "DELETE FROM $t" + row + " IF %s < 0",
            "INSERT INTO $t (mail, p, c, s) VALUES ('eve', 1.0, 1, 0) IF NOT EXISTS")) {
      assertThatThrownBy(() -> jobs.rows(session, cql.replace("%s", column)))
          .as(cql)
          .isInstanceOf(EncryptedResultException.class)
          .hasMessageContainingAll(".t." + column, "another row");
    }
    assertThatThrownBy(
            () ->
                session.execute(
                    "SELECT %s FROM %s WHERE mail = ? AND p = ?".formatted(column, jobs.table),
                    "eve",
                    new BigDecimal("1.0")))
        .isInstanceOf(EncryptedResultException.class);
    assertThat(jobs.verify().damagedRows()).isEqualTo(1);
    put(own, column, own.getByteBuffer(column));
  }

  @Test
  void should_check_the_cell_beside_a_sum_on_the_server() {
    fill("symmetria");
    jobs.policy = jobs.policy.withAggregation(Aggregation.SERVER);
    CqlSession server = jobs.application();
    String query = "SELECT v, sum(s) FROM $t" + OWN;
    assertThat(jobs.rows(server, query)).containsExactly(List.of(9000, 1800));

    put(stored("'eve'", "1.0", 1), "v", stored("'ada'", "1.0", 1).getByteBuffer("v"));

    assertThatThrownBy(() -> jobs.rows(server, query)).isInstanceOf(EncryptedResultException.class);
  }

  @Test
  void should_not_bind_a_moved_cell_to_its_new_row_in_reencrypt_or_migrate(
      @TempDir Path directory) {
    fill("symmetria");
    put(stored("'eve'", "1.0", 1), "v", stored("'ada'", "1.0", 1).getByteBuffer("v"));
    jobs.rotate();

    assertThat(
            jobs.<ReencryptionReport>call(
                job -> job.reencrypt(jobs.table, List.of(), directory.resolve("a"))))
        .isEqualTo(new ReencryptionReport(14, 13, 1));
    assertThatThrownBy(() -> jobs.rows(jobs.application(), "SELECT v FROM $t" + OWN))
        .isInstanceOf(EncryptedResultException.class);

    jobs.protect(
        "stored-as = t2, mail { type = text, equality = true, key-version = 2 }, s.type = int, v { type = int, equality = true },"
            + " migrate-from { mail { type = text, equality = true }, s.type = int, v.type = int }");
    assertThat(
            jobs.<MigrationReport>call(
                job ->
                    job.prepareMigration(jobs.table, null, true)
                        .copy(directory.resolve("b"), true)))
        .isEqualTo(new MigrationReport(9, 1));
    assertThat(jobs.rows(jobs.application(), "SELECT c, s, v FROM $t" + OWN))
        .containsExactly(List.of(2, 900, 9000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "paillier", "ckks", "bgv"})
  void should_bind_a_writer_keyrings_cells_in_a_table_and_its_view(String scheme) {
    jobs.protect("v { type = int, scheme = " + scheme + " }");
    session = jobs.application();
    jobs.run(
        session,
        "CREATE TABLE $t (p int, c int, v int, PRIMARY KEY (p, c))",
        "CREATE MATERIALIZED VIEW $flipped AS SELECT * FROM $t WHERE p IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, p)");
    try (CellEngine engine = CellEngine.create(jobs.keyring)) {
      jobs.keyring =
          engine.writerKeyring(
              List.of(
                  jobs.policy
                      .tables()
                      .get(0)
                      .columns()
                      .values()
                      .iterator()
                      .next()
                      .spec(jobs.keyspaceId, Jobs.TABLE, CqlIdentifier.fromCql("v"))));
    }
    jobs.run(jobs.application(), "INSERT INTO $t (p, c, v) VALUES (1, 2, 9000)");

    SharedNode.session()
        .execute(
            "INSERT INTO " + jobs.table + " (p, c, v) VALUES (2, 1, ?)",
            jobs.rows(SharedNode.session(), "SELECT v FROM $t").get(0).get(0));

    for (String table : List.of("$t", "$flipped")) {
      assertThat(jobs.rows(session, "SELECT v FROM " + table + " WHERE p = 1 AND c = 2"))
          .containsExactly(List.of(9000));
      assertThatThrownBy(
              () -> jobs.rows(session, "SELECT v FROM " + table + " WHERE p = 2 AND c = 1"))
          .isInstanceOf(EncryptedResultException.class);
    }
  }

  @Test
  void should_refuse_a_table_whose_key_gets_a_mask_under_a_running_session() {
    fill("symmetria");

    jobs.plain("ALTER TABLE $t ALTER c MASKED WITH mask_replace(2)");
    session.refreshSchema();

    for (ThrowingCallable work :
        List.<ThrowingCallable>of(
            () -> jobs.rows(session, "SELECT v FROM $t"),
            () -> jobs.rows(jobs.application(), "SELECT sum(v) FROM $t"),
            jobs::verify)) {
      assertThatThrownBy(work).hasMessageContainingAll(".t.c", "Drop the mask");
    }
    assertThat(PolicyCheck.of(SharedNode.session(), jobs.policy, jobs.keyring).run().mismatches())
        .singleElement()
        .asString()
        .contains("Drop the mask");
    jobs.run(session, "ALTER TABLE $t ALTER c DROP MASKED");
    assertThat(jobs.rows(session, "SELECT v FROM $t")).hasSize(9);
  }

  /** A row as the server has it. Its encrypted key is found by its token. */
  private Row stored(String mail, String p, int c) {
    Object token =
        jobs.rows(
                session,
                "SELECT DISTINCT token(mail, p) FROM $t WHERE mail = " + mail + " AND p = " + p)
            .get(0)
            .get(0);
    return SharedNode.session()
        .execute(
            "SELECT * FROM " + jobs.table + " WHERE token(mail, p) = ? AND c = ? ALLOW FILTERING",
            token,
            c)
        .one();
  }

  private void put(Row row, String column, ByteBuffer cell) {
    SharedNode.session()
        .execute(
            "INSERT INTO %s (%s, mail, p, c) VALUES (?, ?, ?, ?)".formatted(jobs.table, column),
            cell,
            row.getObject("mail"),
            row.getObject("p"),
            row.getInt("c"));
  }

  @Test
  void should_tell_partitions_apart_whose_collections_are_equal_in_other_bytes() {
    jobs.protect("v.type = int");
    session = jobs.application();
    jobs.run(
        session,
        "CREATE TABLE $t (p frozen<list<decimal>> PRIMARY KEY, v int)",
        "INSERT INTO $t (p, v) VALUES ([1.0], 9000)");
    assertThat(jobs.rows(session, "SELECT v FROM $t")).containsExactly(List.of(9000));

    SharedNode.session()
        .execute(
            "INSERT INTO " + jobs.table + " (p, v) VALUES ([1.00], ?)",
            jobs.rows(SharedNode.session(), "SELECT v FROM $t").get(0).get(0));

    assertThatThrownBy(() -> jobs.rows(session, "SELECT v FROM $t WHERE p = [1.00]"))
        .isInstanceOf(EncryptedResultException.class);
  }

  @Test
  void should_bind_a_compact_row_that_lacks_a_clustering_column_and_never_scan_past_it() {
    jobs.protect("v.type = int");
    jobs.plain(
        "CREATE TABLE $t (p int, c int, d text, v blob, PRIMARY KEY (p, c, d)) WITH COMPACT STORAGE");
    session = jobs.application();
    jobs.run(session, "INSERT INTO $t (p, c, v) VALUES (1, 1, 9000)");
    assertThat(jobs.rows(session, "SELECT v, sum(v) FROM $t")).containsExactly(List.of(9000, 9000));

    SharedNode.session()
        .execute(
            "INSERT INTO " + jobs.table + " (p, c, d, v) VALUES (1, 1, '', ?)",
            jobs.rows(SharedNode.session(), "SELECT v FROM $t").get(0).get(0));

    assertThatThrownBy(() -> jobs.rows(session, "SELECT v FROM $t WHERE p = 1 AND c = 1"))
        .isInstanceOf(EncryptedResultException.class);
    jobs.rotate();
    assertThatThrownBy(() -> jobs.requireUnused(1)).hasMessageContaining("COMPACT STORAGE");
  }
}
