package io.blindsum.aggregate;

import static io.blindsum.aggregate.Ledger.BOTH_MODES;
import static io.blindsum.aggregate.Ledger.PAILLIER;
import static io.blindsum.aggregate.Ledger.one;
import static io.blindsum.policy.Aggregation.AUTO;
import static io.blindsum.policy.Aggregation.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.CqlVector;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks both modes against exact arithmetic on the plain values. */
class ExactSumsIT {
  private long timestamp;

  @Test
  void should_follow_a_random_history_of_several_writers() {
    String statics = ", fixed { type = bigint }";
    try (CqlSession coarse = Ledger.open("history", "v { type = decimal, scale = 2 }" + statics);
        CqlSession paillier =
            Ledger.open("history", "v { type = decimal, scale = 3, " + PAILLIER + " }" + statics);
        CqlSession fine = Ledger.open("history", "v { type = decimal, scale = 4 }" + statics)) {
      fine.execute(
          "CREATE TABLE history (p int, c int, v decimal, fixed bigint STATIC, PRIMARY KEY (p, c))");
      List<CqlSession> writers = List.of(coarse, paillier, fine);
      Map<List<Integer>, BigDecimal> rows = new HashMap<>();
      Random random = new Random(20);
      for (int round = 0; round < 5; round++) {
        check(fine, 4, rows);
        check(paillier, 3, rows);
        for (int step = 0; step < 80; step++) {
          int writer = random.nextInt(writers.size());
          BigDecimal value =
              BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), Math.min(2 + writer, 3));
          change(writers.get(writer), random, value, rows);
        }
      }
      check(fine, 4, rows);

      fine.execute("UPDATE history SET fixed = -5 WHERE p = 1");
      long rowsOfOne = rows.keySet().stream().filter(key -> key.get(0) == 1).count();
      assertThat(rowsOfOne).isGreaterThan(1);
      assertBothModes(
          fine, "SELECT sum(fixed), count(fixed) FROM history", -5 * rowsOfOne, rowsOfOne);
    }
  }

  /** Keeps {@code rows} equal to the live rows of the table, with null for a row with no value. */
  private void change(
      CqlSession writer, Random random, BigDecimal value, Map<List<Integer>, BigDecimal> rows) {
    int p = random.nextInt(8);
    int c = random.nextInt(12);
    String insert = "INSERT INTO history (p, c, v) VALUES (?, ?, ?)";
    switch (random.nextInt(10)) {
      case 0 -> {
        writer.execute(write(insert, p, c, null));
        rows.put(List.of(p, c), null);
      }
      case 1 -> {
        writer.execute(write("DELETE FROM history WHERE p = ? AND c = ?", p, c));
        rows.remove(List.of(p, c));
      }
      case 2 -> {
        int anHourAgo = (int) Instant.now().getEpochSecond() - 3600;
        writer.execute(write(insert + " USING TTL 60", p, c, value).setNowInSeconds(anHourAgo));
        rows.remove(List.of(p, c));
      }
      case 3 -> {
        List<Integer> partitions = List.of(p, (p + 1) % 8, (p + 4) % 8);
        writer.execute(
            write("UPDATE history SET v = ? WHERE p IN ? AND c = ?", value, partitions, c));
        partitions.forEach(each -> rows.put(List.of(each, c), value));
      }
      default -> {
        writer.execute(write(insert, p, c, value));
        rows.put(List.of(p, c), value);
      }
    }
  }

  /** Each write wins over the last, whichever writer makes it. */
  private SimpleStatement write(String cql, Object... values) {
    return SimpleStatement.newInstance(cql, values).setQueryTimestamp(++timestamp);
  }

  private static void check(CqlSession session, int scale, Map<List<Integer>, BigDecimal> rows) {
    List<BigDecimal> values = rows.values().stream().filter(Objects::nonNull).toList();
    BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal count = BigDecimal.valueOf(values.size());
    assertBothModes(
        session,
        "SELECT sum(v), avg(v), count(v), count(*) FROM history",
        values.isEmpty() ? sum : sum.setScale(scale),
        values.isEmpty() ? sum : sum.divide(count, scale, RoundingMode.HALF_EVEN),
        (long) values.size(),
        (long) rows.size());
  }

  @Test
  void should_add_the_awkward_cases() {
    String columns =
        """
        fine { type = decimal, scale = 17 }, whole { type = int }, gaps { type = int }
        two { type = decimal, scale = 2, encoder = rache, radix = 2 }
        ten { type = double, scale = 2, encoder = rache, radix = 10 }
        huge { type = varint }
        """;
    try (CqlSession session = Ledger.open("awkward", columns)) {
      session.execute(
          "CREATE TABLE awkward (p int, c int, fine decimal, whole int, gaps int, two decimal,"
              + " ten double, huge varint, PRIMARY KEY (p, c))");
      BigInteger huge = BigInteger.TWO.pow(86).subtract(BigInteger.ONE).negate();
      for (String values :
          List.of(
              "1, 445, 2000000000, null, 0.5, 0.5, " + huge,
              "2, 0.16413409062205825, 2000000000, 4, 0.25, 0.25, " + huge,
              "3, null, null, 6, 100, 100, null")) {
        session.execute(
            "INSERT INTO awkward (p, c, fine, whole, gaps, two, ten, huge) VALUES (0, "
                + values
                + ")");
      }

      for (String tail : List.of("", "", "", " GROUP BY p")) {
        assertBothModes(
            session,
            "SELECT sum(fine), sum(two), sum(ten), sum(gaps), avg(gaps), count(gaps), avg(whole),"
                + " sum(cast(whole AS varint)),  sum(huge) FROM awkward"
                + tail,
            new BigDecimal("445.16413409062205825"),
            new BigDecimal("100.75"),
            100.75,
            10,
            5,
            2L,
            2_000_000_000,
            BigInteger.valueOf(4_000_000_000L),
            huge.shiftLeft(1));
      }
      for (Aggregation mode : BOTH_MODES) {
        assertThatThrownBy(() -> one(mode, session, "SELECT sum(whole) FROM awkward"))
            .isInstanceOf(EncryptedResultException.class)
            .hasMessageContainingAll("awkward.whole", "as varint")
            .hasMessageNotContaining("4000000000");
      }
    }
  }

  @Test
  void should_add_bigints_past_the_range_of_a_long_and_back() {
    try (CqlSession session = Ledger.open("extremes", "v { type = bigint }")) {
      session.execute("CREATE TABLE extremes (p int, c int, v bigint, PRIMARY KEY (p, c))");
      List<Long> values =
          List.of(
              Long.MAX_VALUE,
              Long.MAX_VALUE,
              7L,
              Long.MIN_VALUE,
              Long.MIN_VALUE,
              Long.MIN_VALUE,
              Long.MAX_VALUE);
      Ledger.insert(
          session,
          "INSERT INTO extremes (p, c, v) VALUES (0, ?, ?)",
          values.size(),
          10,
          row -> List.of(row, values.get(row)));

      assertBothModes(session, "SELECT sum(v) FROM extremes", 4L);
      assertBothModes(session, "SELECT avg(v) FROM extremes WHERE p = 0 AND c < 2", Long.MAX_VALUE);
    }
  }

  @Test
  void should_round_floats_and_doubles_only_in_server_mode() {
    try (CqlSession session =
        Ledger.open("small", "d { type = double, scale = 2 }, f { type = float, scale = 1 }")) {
      session.execute("CREATE TABLE small (k int PRIMARY KEY, d double, f float)");
      Ledger.insert(
          session, "INSERT INTO small (k, d, f) VALUES (?, 0.004, 0.25)", 1000, 100, List::of);
      String query = "SELECT sum(d), avg(d), sum(f) FROM small";

      assertThat(one(Aggregation.CLIENT, session, query)).containsExactly(4.0, 0.004, 250f);
      assertThat(one(AUTO, session, query)).containsExactly(4.0, 0.004, 250f);
      assertThat(one(SERVER, session, query)).containsExactly(0.0, 0.0, 200f);
    }
  }

  @ParameterizedTest
  @CsvSource({"ckks, 400, 1", "symmetria, 60000, 200"})
  void should_page_groups_of_a_table_with_no_clustering_key(
      String scheme, int rows, int batchRows) {
    String table = "single_" + scheme;
    try (CqlSession session = Ledger.open(table, "v { type = int, scheme = " + scheme + " }")) {
      session.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, v int)");
      Ledger.insert(
          session,
          "INSERT INTO " + table + " (id, v) VALUES (?, ?)",
          rows,
          batchRows,
          row -> List.of(row, -row));

      for (String selector : List.of("sum(v)", "v")) {
        for (Aggregation mode : Aggregation.values()) {
          List<Row> groups =
              session
                  .execute(
                      Ledger.in(
                          mode,
                          session,
                          "SELECT id, " + selector + " FROM " + table + " GROUP BY id"))
                  .all();

          assertThat(groups.stream().map(row -> row.getInt(0)).distinct().count()).isEqualTo(rows);
          assertThat(groups).hasSize(rows).allMatch(row -> row.getInt(1) == -row.getInt(0));
        }
      }
    }
  }

  @Test
  void should_keep_old_cells_right_when_the_policy_changes() {
    try (CqlSession sealed = Ledger.open("changed", "v { type = decimal, scheme = none }");
        CqlSession two = Ledger.open("changed", "v { type = decimal, scale = 2 }");
        CqlSession four = Ledger.open("changed", "v { type = decimal, scale = 4 }")) {
      two.execute("CREATE TABLE changed (k int PRIMARY KEY, v decimal)");
      two.execute("INSERT INTO changed (k, v) VALUES (1, 1.50)");
      four.execute("INSERT INTO changed (k, v) VALUES (2, 1.50)");
      assertBothModes(four, "SELECT sum(v) FROM changed", new BigDecimal("3.0000"));

      four.execute("INSERT INTO changed (k, v) VALUES (3, 0.001)");
      assertBothModes(two, "SELECT sum(v) FROM changed", new BigDecimal("3.001"));

      sealed.execute("INSERT INTO changed (k, v) VALUES (4, 7)");
      assertThat(one(AUTO, four, "SELECT sum(v) FROM changed"))
          .containsExactly(new BigDecimal("10.0010"));
      assertThatThrownBy(() -> one(SERVER, four, "SELECT sum(v) FROM changed"))
          .hasMessageContainingAll("changed.v", "sealed only");
    }
  }

  @Test
  void should_not_drop_the_fraction_of_cells_whose_column_became_an_integer() {
    try (CqlSession before =
            Ledger.open("retyped", "v { type = decimal, scale = 2, " + PAILLIER + " }");
        CqlSession after = Ledger.open("retyped", "v { type = int, " + PAILLIER + " }")) {
      // With no record, and no cell when it takes its sample, nothing else stops the second client.
      SharedNode.session()
          .execute("CREATE TABLE " + Ledger.KEYSPACE + ".retyped (k int PRIMARY KEY, v blob)");
      after.execute("SELECT v FROM retyped");
      before.execute("INSERT INTO retyped (k, v) VALUES (1, 1.75)");

      for (Aggregation mode : Aggregation.values()) {
        assertThatThrownBy(() -> one(mode, after, "SELECT sum(v) FROM retyped"), "%s mode", mode)
            .isInstanceOf(EncryptedResultException.class)
            .hasMessageContaining("retyped.v");
      }
    }
  }

  @Test
  void should_add_two_hundred_thousand_ones() {
    try (CqlSession session = Ledger.open("ones", "v { type = int }")) {
      session.execute("CREATE TABLE ones (p int, c int, v int, PRIMARY KEY (p, c))");
      Ledger.insert(
          session,
          "INSERT INTO ones (p, c, v) VALUES (?, ?, 1)",
          200_000,
          200,
          row -> List.of(row / 200, row % 200));

      assertBothModes(session, "SELECT sum(v) FROM ones", 200_000);
    }
  }

  @Test
  void should_add_lattice_cells_and_vectors_with_cassandras_own_sum() {
    String columns =
        """
        a { type = decimal, scale = 2, scheme = ckks, ring-length = 2 }
        b { type = bigint, scheme = bgv, ring-length = 2 }
        v { type = "vector<float, 2>", scheme = ckks, ring-length = 2 }
        """;
    try (EncryptedSession session = Ledger.open("lattice", columns)) {
      session.execute(
          "CREATE TABLE lattice (p int, c int, a decimal, b bigint, v vector<float, 2>, PRIMARY KEY (p, c))");
      session.execute(
          "INSERT INTO lattice (p, c, a, b, v) VALUES (1, 1, 4956849516, -99, [1.5, -2])");
      session.execute("INSERT INTO lattice (p, c, a, b, v) VALUES (1, 2, 0.01, 9, [0.25, 100])");
      session.execute("INSERT INTO lattice (p, c) VALUES (2, 1)");

      try (EncryptedSession server =
          EncryptedSession.wrap(
              Ledger.connect(),
              Ledger.policy("lattice", columns).withAggregation(SERVER),
              Ledger.KEYRING)) {
        assertThat(server.explain("SELECT sum(a) FROM lattice")).contains("sum(blobAsVarint(a))");
      }
      assertBothModes(
          session,
          "SELECT sum(a), sum(b), avg(b) FROM lattice",
          new BigDecimal("4956849516.01"),
          -90L,
          -45L);
      for (Aggregation mode : BOTH_MODES) {
        List<Float> elements = new ArrayList<>();
        for (Object vector : one(mode, session, "SELECT sum(v), avg(v) FROM lattice")) {
          ((CqlVector<?>) vector).forEach(element -> elements.add((Float) element));
        }
        float[] expected = {1.75f, 98, 0.875f, 49};
        assertThat(elements).hasSize(expected.length);
        for (int i = 0; i < expected.length; i++) {
          assertThat(elements.get(i)).isCloseTo(expected[i], within(0.001f));
        }
      }
    }
  }

  private static void assertBothModes(CqlSession session, String cql, Object... expected) {
    for (Aggregation mode : BOTH_MODES) {
      assertThat(one(mode, session, cql)).as("%s mode", mode).containsExactly(expected);
    }
  }
}
