package io.blindsum.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.FrozenKeyrings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A table after a rotation to format 2, with a partition of wide cells and one of compact ones. */
class OldAndNewCellsIT {
  private static final Path VECTORS = Path.of("vectors");
  private static final int ROWS = 40;
  private static final long TOTAL = ROWS * (ROWS + 1) / 2;
  private static final String SUMS = "SELECT sum(ckks), sum(bgv) FROM t";

  @AutoClose private static BothModes sessions;

  @BeforeAll
  static void load() throws IOException {
    Keyring first = FrozenKeyrings.open(VECTORS.resolve("full.keyring"));
    sessions =
        new BothModes(
            """
            "KS.t" {
              ckks { type = bigint, scheme = ckks, ring-length = 4 }
              bgv { type = bigint, scheme = bgv, ring-length = 4 }
            }
            """,
            first.rotate().activate());
    try (EncryptedSession old = sessions.open(sessions.policy, first)) {
      old.execute("CREATE TABLE t (p text, id int, ckks bigint, bgv bigint, PRIMARY KEY (p, id))");
      insert(old, "old", 1);
    }
    sessions.server.refreshSchema();
    sessions.client.refreshSchema();
    insert(sessions.server, "new", 1000);
  }

  @Test
  void should_store_each_size() {
    String query = "SELECT ckks, bgv FROM KS.t WHERE p = ? AND id = 1";
    for (int column = 0; column < 2; column++) {
      assertThat(sessions.raw(query, "old").getByteBuffer(column).remaining()).isEqualTo(131_214);
      assertThat(sessions.raw(query, "new").getByteBuffer(column).remaining()).isEqualTo(19_294);
    }
  }

  @Test
  void should_sum_each_kind_in_both_modes() {
    for (EncryptedSession session : List.of(sessions.server, sessions.client)) {
      assertThat(session.execute(SUMS + " GROUP BY p").all())
          .extracting(OldAndNewCellsIT::sums)
          .containsExactlyInAnyOrder(List.of(TOTAL, -TOTAL), List.of(1000 * TOTAL, -1000 * TOTAL));
    }
  }

  @Test
  void should_leave_one_sum_over_both_kinds_to_the_client() {
    String query = SUMS + " WHERE p IN ('old', 'new')";
    List<Long> expected = List.of(1001 * TOTAL, -1001 * TOTAL);
    try (EncryptedSession auto =
        sessions.open(sessions.policy.withAggregation(Aggregation.AUTO), sessions.keyring)) {
      assertThat(sums(auto.execute(query).one())).isEqualTo(expected);
    }
    assertThat(sums(sessions.client.execute(query).one())).isEqualTo(expected);
    assertThatThrownBy(() -> sessions.server.execute(query).one())
        .hasMessageContaining("key versions");
  }

  @Test
  void should_size_pages_for_the_larger_cells() {
    int rows =
        sessions.client.execute("SELECT ckks FROM t WHERE p = 'old'").getAvailableWithoutFetching();

    assertThat(rows).isEqualTo((4 << 20) / 131_214);
  }

  private static void insert(EncryptedSession session, String partition, long unit) {
    for (int id = 1; id <= ROWS; id++) {
      session.execute(
          "INSERT INTO t (p, id, ckks, bgv) VALUES (?, ?, ?, ?)",
          partition,
          id,
          id * unit,
          -id * unit);
    }
  }

  private static List<Long> sums(Row row) {
    return List.of(row.getLong(0), row.getLong(1));
  }
}
