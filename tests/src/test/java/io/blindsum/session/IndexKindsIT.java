package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.blindsum.RefusedStatementException;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which indexes find the cells of an equality column, and why the others are refused. */
class IndexKindsIT {
  private static final String SASI = "'org.apache.cassandra.index.sasi.SASIIndex'";
  private static final String LONG_TEXT = "x".repeat(2000);

  private static Shop shop;

  @BeforeAll
  static void createTable() {
    shop =
        new Shop(
            """
            tables."KS.t" {
              regular { type = text, equality = true }
              named { type = text, equality = true }
              refused { type = text, equality = true }
            }
            """,
            "CREATE TABLE t (k int PRIMARY KEY, regular text, named text, refused text, clear text)");
    String insert = "INSERT INTO t (k, regular, named, clear) VALUES (?, ?, ?, 'a')";
    shop.session.execute(insert, 1, "a", "a");
    shop.session.execute(insert, 2, LONG_TEXT, LONG_TEXT);
  }

  @AfterAll
  static void dropTable() {
    shop.close();
  }

  @Test
  void should_find_short_and_long_values_through_a_regular_secondary_index() {
    shop.session.execute("CREATE INDEX ON t (regular)");

    assertFinds("regular");
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_take_the_regular_index_by_its_name() {
    shop.session.execute("CREATE INDEX ON t (named) USING 'legacy_local_table'");

    assertFinds("named");
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_leave_a_plain_column_its_storage_attached_index() {
    shop.session.execute("CREATE INDEX ON t (clear) USING 'sai'");

    assertThat(keysOnceBuilt(() -> shop.session.execute("SELECT k FROM t WHERE clear = 'a'")))
        .containsExactlyInAnyOrder(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INDEX ON t (refused) USING 'sai'                           | storage-attached
          INDEX ON t (refused) USING $$SAI$$ WITH OPTIONS = {'a': 1} | storage-attached
          CUSTOM INDEX ON t (refused) USING 'StorageAttachedIndex'   | legacy_local_table
          CUSTOM INDEX ON t (refused) USING 'org.apache.cassandra.index.sai.StorageAttachedIndex' | storage-attached
          CUSTOM INDEX ON t (refused) USING 'org.apache.cassandra.index.sasi.SASIIndex' | SASI
          INDEX ON t (FULL(refused))                                 | without FULL
          """)
  void should_refuse_a_kind_that_cannot_find_cells(String index, String reason) {
    assertThatThrownBy(() -> shop.session.execute("CREATE " + index))
        .isInstanceOf(RefusedStatementException.class)
        .hasMessageContainingAll("t.refused is encrypted", reason);
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_get_no_storage_attached_index_on_a_blob_from_the_server() {
    assertThatThrownBy(() -> shop.raw("CREATE INDEX ON KS.t (refused) USING 'sai'"))
        .isExactlyInstanceOf(InvalidQueryException.class)
        .hasMessageContaining("Unsupported type: blob");
  }

  /** Rows that are older than the index reach it on disk, as all rows do in the end. */
  @Test
  void should_get_no_blob_of_a_kibibyte_from_a_sasi_index_on_disk() {
    String shorter = "0x" + "ab".repeat(1023);
    String longer = "0x" + "cd".repeat(1024);
    shop.raw("CREATE TABLE KS.blobs (k int PRIMARY KEY, v blob)");
    shop.raw("INSERT INTO KS.blobs (k, v) VALUES (1, " + shorter + ")");
    shop.raw("INSERT INTO KS.blobs (k, v) VALUES (2, " + longer + ")");
    shop.raw("CREATE CUSTOM INDEX ON KS.blobs (v) USING " + SASI);

    String select = "SELECT k FROM KS.blobs WHERE v = ";
    assertThat(keysOnceBuilt(() -> shop.raw(select + shorter))).containsExactly(1);
    assertThat(shop.raw(select + longer)).isEmpty();
  }

  private static void assertFinds(String column) {
    String select = "SELECT k FROM t WHERE " + column + " = ?";
    assertThat(keysOnceBuilt(() -> shop.session.execute(select, "a"))).containsExactly(1);
    assertThat(keysOnceBuilt(() -> shop.session.execute(select, LONG_TEXT))).containsExactly(2);
  }

  private static List<Integer> keysOnceBuilt(Supplier<ResultSet> select) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(DriverException.class)
        .until(() -> select.get().map(row -> row.getInt(0)).all(), keys -> !keys.isEmpty());
  }
}
