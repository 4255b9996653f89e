package io.blindsum.aggregate;

import static io.blindsum.aggregate.Ledger.PAILLIER;
import static io.blindsum.aggregate.Ledger.describe;
import static io.blindsum.aggregate.Ledger.in;
import static io.blindsum.aggregate.Ledger.one;
import static io.blindsum.policy.Aggregation.AUTO;
import static io.blindsum.policy.Aggregation.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.testing.SharedNode;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code auto} leaves to the server when fetching rows is slow, and what it never does. */
class AutoModeIT {
  private static final String ADD = "blindsum_add";
  private static final int PARTITIONS = 40;
  private static final int ROWS = 6000;
  private static final long TOTAL = (long) ROWS * (ROWS - 1) / 2;

  private static CqlSession real;

  private final StrainedSession link = new StrainedSession(real);

  @BeforeAll
  static void connect() {
    real = Ledger.connect();
  }

  @AfterAll
  static void close() {
    real.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, PARTITIONS, ROWS})
  void should_move_to_the_server_within_the_first_query(int partitions) {
    String table = "thin" + partitions;
    CqlSession session = filled(table, "v { type = bigint }", partitions);
    String where = partitions == 1 ? " WHERE p = 0" : "";

    assertThat(one(AUTO, session, "SELECT sum(v), count(*) FROM " + table + where))
        .containsExactly(TOTAL, (long) ROWS);
    assertThat(link.count(ADD)).isPositive();
    assertThat(link.sent.get(0).getQuery()).doesNotContain(ADD);
  }

  @Test
  void should_give_each_group_once_when_splits_change_sides() {
    CqlSession session = filled("sides", "v { type = bigint }", PARTITIONS);
    String query = "SELECT p, sum(v), count(*) FROM sides GROUP BY p";

    List<Object> groups = describe(session.execute(in(AUTO, session, query)));

    assertThat(link.count(ADD)).isPositive().isLessThan(link.sent.size());
    link.reset();
    assertThat(groups)
        .hasSize(1 + PARTITIONS)
        .isEqualTo(describe(session.execute(in(CLIENT, session, query))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type = int, scheme = paillier | sum(v) | paillier sum is not authenticated",
        "type = int, scheme = ckks | avg(v) | ckks sum is not authenticated",
        "type = int, scheme = bgv | count(v), sum(v) | bgv sum is not authenticated",
        "type = double, scale = 2 | sum(v) | would round",
        "type = float, scale = 2 | sum(cast(v AS double)) | would round",
        "type = int | sum(v), sum(plain) | would round"
      })
  void should_keep_to_the_client_what_is_not_safe_and_exact_on_the_server(
      String column, String selectors, String reason) {
    String table = "kept" + Integer.toHexString((column + selectors).hashCode());
    EncryptedSession session = wrap(table, "v { " + column + " }");
    session.execute(
        "CREATE TABLE "
            + table
            + " (p int PRIMARY KEY, v "
            + column.split("[ ,]", -1)[2]
            + ", plain double)");

    assertThat(session.explain("SELECT " + selectors + " FROM " + table))
        .contains(reason)
        .doesNotContain("on the server", "blindsum_", "blobAsVarint");
  }

  @Test
  void should_never_have_the_server_multiply_older_paillier_cells() {
    CqlSession before = filled("older", "v { type = bigint, " + PAILLIER + " }", ROWS / 3);
    String groups = "SELECT p, sum(v) FROM older GROUP BY p";
    link.thinLink = false;
    assertThat(before.execute(in(AUTO, before, groups)).all()).hasSize(2000);
    assertThat(link.count("blindsum_")).isZero();
    link.thinLink = true;

    assertThat(one(AUTO, wrap("older", "v { type = bigint }"), "SELECT sum(v) FROM older"))
        .containsExactly(TOTAL);

    assertThat(link.count(ADD)).isPositive();
    assertThat(link.count("blindsum_multiply")).isZero();
  }

  @Test
  void should_ask_for_missing_functions_never_and_for_failing_ones_once() {
    String keyspace = SharedNode.newKeyspace();
    CqlSession session = filled(keyspace + ".bare", "v { type = bigint }", ROWS);
    String sum = "SELECT sum(v) FROM " + keyspace + ".bare";
    assertThat(one(AUTO, session, sum)).containsExactly(TOTAL);
    assertThat(link.count(ADD)).isZero();

    real.execute(
        "CREATE FUNCTION "
            + keyspace
            + ".blindsum_add_cell_v1(state blob, cell blob) RETURNS NULL ON NULL INPUT"
            + " RETURNS blob LANGUAGE java AS 'throw new IllegalStateException();'");
    ServerFunctions.install(real, CqlIdentifier.fromCql(keyspace));
    for (int i = 0; i < 2; i++) {
      assertThat(one(AUTO, session, sum)).containsExactly(TOTAL);
    }

    // A split with no row calls no function, so it may have been answered before.
    assertThat(link.failures).hasValue(1);
  }

  private EncryptedSession wrap(String table, String columns) {
    return EncryptedSession.wrap(
        link, Ledger.policy(table.replaceFirst(".*\\.", ""), columns), Ledger.KEYRING);
  }

  /** Makes a table of the numbers from 0, and then slows the link. */
  private CqlSession filled(String table, String columns, int partitions) {
    CqlSession session = wrap(table, columns);
    session.execute("CREATE TABLE " + table + " (p int, c int, v bigint, PRIMARY KEY (p, c))");
    Ledger.insert(
        session,
        "INSERT INTO " + table + " (p, c, v) VALUES (?, ?, ?)",
        ROWS,
        40,
        row -> List.of(row % partitions, row, (long) row));
    link.thinLink = true;
    return session;
  }
}
