package io.blindsum.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.CqlVector;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.ColumnPolicy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cassandra's own sum over lattice cells, with no function installed. Tests share no partition. */
class LatticeSumsIT {
  private static BothModes sessions;

  @BeforeAll
  static void connect() {
    sessions =
        new BothModes(
            """
            "KS.t" {
              ckks { type = decimal, scale = 2, scheme = ckks, ring-length = 4 }
              bgv { type = decimal, scale = 2, scheme = bgv, ring-length = 4 }
              embedding { type = "vector<float, 3>", scheme = ckks, ring-length = 4 }
            }
            """);
    sessions.server.execute(
        "CREATE TABLE t (p text, id int, ckks decimal, bgv decimal, embedding vector<float, 3>,"
            + " PRIMARY KEY (p, id))");
  }

  @AfterAll
  static void disconnect() {
    sessions.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ckks", "bgv"})
  void should_keep_a_cent_beside_five_billion(String column) {
    insert(sessions.server, "cent", column, 1, "4956849516");
    insert(sessions.server, "cent", column, 2, "0.01");
    insert(sessions.server, "cent", column, 3, "null");

    for (Row row : sessions.rows(sum("cent", column))) {
      assertThat(row.getBigDecimal(0)).isEqualTo(new BigDecimal("4956849516.01"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ckks", "bgv"})
  void should_give_zero_for_no_cells(String column) {
    for (Row row : sessions.rows(sum("none", column))) {
      assertThat(row.getBigDecimal(0)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ckks", "bgv", "embedding"})
  void should_fail_on_a_damaged_truncated_or_empty_cell(String column) {
    String value = column.equals("embedding") ? "[1, 2, 3]" : "5";
    insert(sessions.server, "damage", column, 1, value);
    insert(sessions.server, "damage", column, 2, value);
    ByteBuffer stored =
        sessions
            .raw("SELECT " + column + " FROM KS.t WHERE p = 'damage' AND id = 2")
            .getByteBuffer(0);
    byte[] cell = new byte[stored.remaining()];
    stored.get(cell);
    byte[] flipped = cell.clone();
    flipped[cell.length / 2] ^= 1;

    for (byte[] bad : List.of(flipped, Arrays.copyOf(cell, cell.length - 8), new byte[0])) {
      store(column, bad);
      for (EncryptedSession session : List.of(sessions.server, sessions.client)) {
        assertThatThrownBy(() -> session.execute(sum("damage", column)).one())
            .isInstanceOf(EncryptedResultException.class)
            .hasMessageContaining(column);
      }
    }
    store(column, cell);
    assertThat(sessions.rows(sum("damage", column)))
        .extracting(row -> row.getObject(0))
        .containsOnly(column.equals("embedding") ? vector(2, 4, 6) : new BigDecimal("10.00"));
  }

  @Test
  void should_sum_and_average_vectors_element_by_element() {
    insert(sessions.server, "vector", "embedding", 1, "[1.5, -2, 0.1]");
    insert(sessions.server, "vector", "embedding", 2, "[2.5, 1000000, 0.2]");
    insert(sessions.server, "vector", "embedding", 3, "null");

    for (Row row :
        sessions.rows("SELECT sum(embedding), avg(embedding) FROM t WHERE p = 'vector'")) {
      CqlVector<Float> sum = row.getVector(0, Float.class);
      CqlVector<Float> mean = row.getVector(1, Float.class);
      assertThat(sum.subVector(0, 2)).containsExactly(4f, 999_998f);
      assertThat(sum.get(2)).isCloseTo(0.3f, within(2.2e-6f));
      assertThat(mean.subVector(0, 2)).containsExactly(2f, 499_999f);
      assertThat(mean.get(2)).isCloseTo(0.15f, within(1.1e-6f));
    }
    assertThat(sessions.rows("SELECT embedding FROM t WHERE p = 'vector' AND id = 1"))
        .extracting(row -> row.getObject(0))
        .containsOnly(vector(1.5f, -2, 0.1f));
  }

  @Test
  void should_add_a_writer_keyrings_cells_to_the_owners() {
    ColumnPolicy column =
        sessions.policy.tables().get(0).columns().get(CqlIdentifier.fromCql("ckks"));
    List<ColumnSpec> columns =
        List.of(
            column.spec(
                CqlIdentifier.fromCql(sessions.keyspace),
                CqlIdentifier.fromCql("t"),
                CqlIdentifier.fromCql("ckks")));
    try (CellEngine owner = CellEngine.create(sessions.keyring);
        EncryptedSession writer = sessions.open(sessions.policy, owner.writerKeyring(columns))) {
      insert(writer, "writer", "ckks", 1, "-99");
    }
    insert(sessions.server, "writer", "ckks", 2, "9");

    for (Row row : sessions.rows(sum("writer", "ckks"))) {
      assertThat(row.getBigDecimal(0)).isEqualTo(new BigDecimal("-90.00"));
    }
  }

  @Test
  void should_sum_old_cells_on_the_server_and_leave_a_mix_of_key_versions_to_the_client() {
    Keyring rotated = sessions.keyring.rotate().activate();
    String query = sum("rotated", "bgv");
    insert(sessions.server, "rotated", "bgv", 1, "1");
    try (EncryptedSession auto = sessions.open(sessions.policy, rotated);
        EncryptedSession server =
            sessions.open(sessions.policy.withAggregation(Aggregation.SERVER), rotated)) {
      assertThat(server.execute(query).one().getBigDecimal(0)).isEqualByComparingTo("1");
      insert(auto, "rotated", "bgv", 2, "2");

      assertThat(auto.execute(query).one().getBigDecimal(0)).isEqualByComparingTo("3");
      assertThatThrownBy(() -> server.execute(query).one()).hasMessageContaining("key versions");
    }
  }

  private static void insert(
      EncryptedSession session, String partition, String column, int id, String literal) {
    session.execute(
        "INSERT INTO t (p, id, %s) VALUES ('%s', %d, %s)"
            .formatted(column, partition, id, literal));
  }

  private static void store(String column, byte[] cell) {
    sessions.raw(
        "UPDATE KS.t SET " + column + " = ? WHERE p = 'damage' AND id = 2", ByteBuffer.wrap(cell));
  }

  private static String sum(String partition, String column) {
    return "SELECT sum(" + column + ") FROM t WHERE p = '" + partition + "'";
  }

  private static CqlVector<Float> vector(float first, float second, float third) {
    return CqlVector.newInstance(first, second, third);
  }
}
