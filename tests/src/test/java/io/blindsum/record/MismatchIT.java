package io.blindsum.record;

import static io.blindsum.record.Clients.refusal;
import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.PolicyCheck;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A client whose policy or keyring is not the table's, on tables with and without a record. */
class MismatchIT {
  private static final String INSERT = "INSERT INTO t (id, c) VALUES (?, ?)";
  private static final String KEYED = "id { type = text, equality = true }";

  private final Clients clients = new Clients();

  @AfterEach
  void close() {
    clients.close();
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_refuse_a_column_that_the_policy_leaves_out(boolean recorded) {
    run(
        clients.client("c { type = text }, n { type = int }"),
        "CREATE TABLE t (id int PRIMARY KEY, c text, n int)",
        "INSERT INTO t (id, c, n) VALUES (0, 'first', 5)");
    clients.keepRecord(recorded);
    CqlSession partial = clients.client("n { type = int }");
    CqlSession allPlain = clients.client(clients.policy("plain-tables = [\"*\"]"), clients.keyring);
    clients.sent.clear();

    for (CqlSession stale : List.of(partial, allPlain)) {
      assertThat(
              List.of(
                  refusal(() -> stale.execute(INSERT, 1, "secret")),
                  refusal(() -> stale.execute(INSERT, 1, UTF_8.encode("secret"))),
                  refusal(
                      () -> stale.execute("UPDATE t SET c = textAsBlob('secret') WHERE id = 1")),
                  refusal(() -> stale.prepare(INSERT)),
                  refusal(() -> stale.execute("SELECT * FROM t")),
                  refusal(() -> stale.execute("SELECT toJson(c) FROM t")),
                  refusal(() -> stale.execute("INSERT INTO t (id) VALUES (0) IF NOT EXISTS"))))
          .allSatisfy(
              message ->
                  assertThat(message)
                      .contains(clients.table + ".c", "policy has it plain")
                      .contains("Add `c { type = " + (recorded ? "text" : "TYPE") + " }`")
                      .doesNotContain("secret"));
    }
    assertThat(clients.sent).noneMatch(cql -> cql.matches("(INSERT|UPDATE|DefaultPrepare).*"));
    assertThat(rows(partial, "SELECT id, n FROM t")).containsExactly(List.of(0, 5));
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_refuse_equality_that_was_added_later(boolean recorded) {
    run(
        clients.client("c { type = int }"),
        "CREATE TABLE t (id int PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES (1, 100)");
    clients.keepRecord(recorded);
    CqlSession changed = clients.client("c { type = int, equality = true }");

    assertThat(refusal(() -> changed.execute(INSERT, 2, 100)))
        .contains(clients.table + ".c", "no equality", "equality on key version 1")
        .contains("Remove `equality`");
    refusal(() -> changed.execute("SELECT id FROM t WHERE c = 100 ALLOW FILTERING"));
  }

  @Test
  void should_refuse_a_column_that_holds_both_kinds_of_cell() {
    CqlSession random = clients.client("c { type = int }");
    CqlSession equal = clients.client("c { type = int, equality = true }");
    run(clients.plain, "CREATE TABLE t (id int PRIMARY KEY, c blob)");
    run(equal, "SELECT * FROM t");
    random.execute(INSERT, 1, 100);
    equal.execute(INSERT, 2, 100);

    CqlSession later = clients.client("c { type = int, equality = true }");
    assertThat(refusal(() -> later.execute("SELECT id FROM t WHERE c = 100 ALLOW FILTERING")))
        .contains("cells with no equality", "blindsum migrate");
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_refuse_another_version_type_or_keyring_for_a_key(boolean recorded) {
    run(
        clients.client(KEYED),
        "CREATE TABLE t (id text PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES ('ada', 1)");
    clients.keepRecord(recorded);
    Keyring stranger = Keyring.generate();
    Map<CqlSession, List<String>> expected =
        Map.of(
            clients.client(
                clients.protect(KEYED + ", id.key-version = 2"), clients.keyring.rotate()),
            List.of("key version 1", "key version 2", "key-version = 1`"),
            clients.client(KEYED + ", id.type = ascii"),
            List.of("the type text", "has ascii", "`type = text`"),
            clients.client(clients.protect(KEYED), stranger),
            List.of("keyring " + clients.keyring.id(), "keyring " + stranger.id(), "`keyring`"));

    expected.forEach(
        (changed, words) -> {
          assertThat(refusal(() -> changed.execute("SELECT c FROM t WHERE id = 'ada'")))
              .contains(clients.table + ".id")
              .contains(words);
          refusal(() -> changed.execute(INSERT, "ada", 2));
        });
    assertThat(rows(clients.plain, "SELECT c FROM t")).containsExactly(List.of(1));
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_refuse_another_type_of_the_same_size(boolean recorded) {
    run(
        clients.client("c { type = bigint }"),
        "CREATE TABLE t (id int PRIMARY KEY, c bigint)",
        "INSERT INTO t (id, c) VALUES (1, 100)");
    clients.keepRecord(recorded);
    CqlSession changed = clients.client("c { type = timestamp }");

    assertThat(refusal(() -> changed.execute(INSERT, 2, Instant.EPOCH)))
        .contains(clients.table + ".c", "the type bigint", "has timestamp", "`type = bigint`");
  }

  /** The new table has the old one's record, none, or a wrong one from its own CREATE TABLE. */
  @ParameterizedTest
  @ValueSource(strings = {"copied", "none", "wrong"})
  void should_give_the_context_table_of_a_restored_table(String record) {
    run(
        clients.client(KEYED),
        "CREATE TABLE t (id text PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES ('ada', 1)");
    Policy renamed = clients.policy("tables.\"KS.copy\" { " + KEYED + " }");
    String comment = record.equals("none") ? "" : clients.comment();
    run(
        record.equals("wrong") ? clients.client(renamed, clients.keyring) : clients.plain,
        "CREATE TABLE copy (id blob PRIMARY KEY, c int) WITH comment = '" + comment + "'");
    clients.copyRows("t", "copy");
    String lookUp = "SELECT c FROM copy WHERE id = 'ada'";

    CqlSession stale = clients.client(renamed, clients.keyring);
    String line = "context-table = \"" + clients.table + "\"";
    assertThat(refusal(() -> stale.execute(lookUp))).contains(".copy.id", "`" + line + "`");

    Policy mended = clients.policy("tables.\"KS.copy\" { " + KEYED + ", " + line + " }");
    CqlSession session = clients.client(mended, clients.keyring);
    if (record.equals("wrong")) {
      assertThat(refusal(() -> session.execute(lookUp))).contains("--record");
      PolicyCheck.of(clients.plain, mended, clients.keyring).record().requireAgreement();
    }
    assertThat(rows(session, lookUp)).containsExactly(List.of(1));
  }

  @Test
  void should_name_context_table_when_the_former_table_is_gone() {
    run(
        clients.client(KEYED + ", context-table = \"gone.t\""),
        "CREATE TABLE t (id text PRIMARY KEY, c int)",
        "INSERT INTO t (id, c) VALUES ('ada', 1)");
    clients.keepRecord(false);

    assertThat(refusal(() -> clients.client(KEYED).execute("SELECT c FROM t WHERE id = 'ada'")))
        .contains("do not open", "context-table = \"KEYSPACE.TABLE\"");
  }

  @Test
  void should_not_start_with_a_key_version_that_the_keyring_lacks() {
    Policy policy = clients.protect(KEYED + ", id.key-version = 9");

    assertThatThrownBy(() -> clients.client(policy, clients.keyring))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContainingAll(clients.table + ".id", "key-version 9", "only version 1");
    assertThatThrownBy(
            () ->
                EncryptedSession.builder().withPolicy(policy).withKeyring(clients.keyring).build())
        .hasMessageContaining("key-version 9");
  }

  @ParameterizedTest(name = "{0}, recorded: {1}, in the new policy: {2}")
  @CsvSource({
    "text, true, true",
    "text, false, true",
    "blob, true, true",
    "blob, false, true",
    "text, true, false",
    "text, false, false"
  })
  void should_not_dual_write_to_a_table_that_has_an_encrypted_column(
      String type, boolean recorded, boolean listed) {
    Object secret = type.equals("text") ? "secret" : UTF_8.encode("secret");
    String column = "c { type = " + type + " }";
    CqlSession before = clients.client(column);
    run(before, "CREATE TABLE t (id int PRIMARY KEY, c " + type + ", n int)");
    before.execute(INSERT, 0, secret);
    clients.keepRecord(recorded);
    run(clients.plain, "CREATE TABLE cells (id int PRIMARY KEY, c blob, n blob)");
    CqlSession dual =
        clients.client(
            "stored-as = cells, migration = dual-write, n { type = int }, "
                + (listed ? column : ""));

    assertThat(refusal(() -> dual.execute(INSERT, 1, secret)))
        .contains(clients.table + ".c", "in the clear", "migrate-from { c { type = ");
    refusal(() -> dual.execute("SELECT c FROM t"));
    assertThat(rows(clients.plain, "SELECT id FROM t")).containsExactly(List.of(0));
  }

  @ParameterizedTest(name = "recorded: {0}")
  @ValueSource(booleans = {true, false})
  void should_let_scheme_scale_encoder_and_key_change_freely(boolean recorded) {
    run(
        clients.client("c { type = decimal, scale = 1 }"),
        "CREATE TABLE t (id int PRIMARY KEY, c decimal)",
        "INSERT INTO t (id, c) VALUES (1, 1.5)");
    clients.keepRecord(recorded);
    Policy changed =
        clients.protect(
            "c { type = decimal, scale = 2, scheme = paillier, modulus-bits = 2048, encoder = rache }");
    CqlSession session = clients.client(changed, clients.keyring.rotate().activate());

    run(session, "INSERT INTO t (id, c) VALUES (2, 0.25)");

    assertThat(rows(session, "SELECT sum(c) FROM t"))
        .containsExactly(List.of(new BigDecimal("1.75")));
  }

  @ParameterizedTest(name = "schema metadata: {0}")
  @ValueSource(booleans = {true, false})
  void should_notice_a_changed_record_while_it_runs(boolean metadata) {
    CqlSession running =
        EncryptedSession.wrap(
            clients.connect(
                clients
                    .settings()
                    .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, metadata)),
            clients.protect("c { type = bigint }"),
            clients.keyring);
    run(running, "CREATE TABLE t (id int PRIMARY KEY, c bigint)");
    BoundStatement read = running.prepare("SELECT c FROM t").bind();
    running.execute(read);
    String right = clients.comment();

    PolicyCheck.of(clients.plain, clients.protect("c { type = timestamp }"), clients.keyring)
        .record()
        .requireAgreement();
    await()
        .untilAsserted(
            () -> assertThat(refusal(() -> running.execute(read))).contains("timestamp"));

    clients.setComment(right);
    assertThat(running.execute(read).all()).isEmpty();
  }

  @Test
  void should_refuse_a_later_or_damaged_record_and_ignore_an_unknown_field() {
    run(clients.client("c { type = int }"), "CREATE TABLE t (id int PRIMARY KEY, c int)");
    String record = clients.comment();

    clients.setComment(record.replace("{\"keyring\"", "{\"later\":[{}],\"keyring\""));
    clients.client("c { type = int }").execute(INSERT, 1, 1);

    clients.setComment(record.replace("record 1", "record 2"));
    assertThat(refusal(() -> clients.client("c { type = int }").execute(INSERT, 1, 1)))
        .contains(clients.table, "version 2", "Upgrade");

    clients.setComment(record.substring(0, record.length() - 5));
    assertThat(refusal(() -> clients.client("c { type = int }").execute(INSERT, 1, 1)))
        .contains("is damaged", "--record");
  }
}
