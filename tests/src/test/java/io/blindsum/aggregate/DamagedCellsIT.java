package io.blindsum.aggregate;

import static io.blindsum.aggregate.Ledger.one;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedCellsIT {
  @ParameterizedTest
  @ValueSource(strings = {"symmetria", "paillier", "ckks", "bgv"})
  void should_name_the_column_and_never_give_a_number(String scheme) {
    String table = "damaged_" + scheme;
    String settings = scheme.equals("paillier") ? Ledger.PAILLIER : "scheme = " + scheme;
    String columns = "salary { type = int, " + settings + " }";
    String insert = "INSERT INTO " + table + " (p, c, salary) VALUES (1, ?, ?)";
    String sum = "SELECT sum(salary) FROM " + table;
    try (CqlSession session = Ledger.open(table, columns);
        CqlSession stranger =
            EncryptedSession.wrap(
                Ledger.connect(), Ledger.policy(table, columns), Keyring.generate())) {
      String create = "CREATE TABLE " + table + " (p int, c int, salary int, PRIMARY KEY (p, c))";
      stranger.execute(create);
      stranger.execute(insert, 3, 30);
      byte[] foreign = stored(table, 3);
      stranger.execute("DROP TABLE " + table);
      session.execute(create);
      session.execute(insert, 1, 10);
      session.execute(insert, 2, 20);
      byte[] good = stored(table, 2);

      damaged(good, foreign)
          .forEach(
              (damage, cell) -> {
                store(table, cell);
                for (Aggregation mode : Aggregation.values()) {
                  assertThatThrownBy(() -> one(mode, session, sum), "%s in %s mode", damage, mode)
                      .isInstanceOf(EncryptedResultException.class)
                      .hasMessageContaining(table + ".salary");
                }
              });

      store(table, good);
      assertThat(one(Aggregation.SERVER, session, sum)).containsExactly(30);
    }
  }

  private static Map<String, byte[]> damaged(byte[] good, byte[] foreign) {
    Map<String, byte[]> cells = new LinkedHashMap<>();
    cells.put("a flipped bit in the summand", flipped(good, good.length - 20));
    cells.put("a flipped bit in the scale", flipped(good, 10));
    cells.put("one byte cut off", Arrays.copyOf(good, good.length - 1));
    cells.put("a header alone", Arrays.copyOf(good, 12));
    cells.put("no bytes", new byte[0]);
    cells.put("an unknown key", foreign);
    byte[] junk = new byte[1 << 20];
    new Random(1).nextBytes(junk);
    cells.put("junk", junk);
    byte[] disguised = junk.clone();
    System.arraycopy(good, 0, disguised, 0, 28);
    cells.put("junk behind a good header", disguised);
    return cells;
  }

  private static byte[] flipped(byte[] cell, int index) {
    byte[] copy = cell.clone();
    copy[index] ^= 1;
    return copy;
  }

  private static byte[] stored(String table, int row) {
    ByteBuffer cell =
        SharedNode.session()
            .execute(
                "SELECT salary FROM " + Ledger.KEYSPACE + "." + table + " WHERE p = 1 AND c = ?",
                row)
            .one()
            .getByteBuffer(0);
    byte[] bytes = new byte[cell.remaining()];
    cell.get(bytes);
    return bytes;
  }

  /** Writes past the cell that is there, whichever session's clock wrote that. */
  private static void store(String table, byte[] cell) {
    String name = Ledger.KEYSPACE + "." + table;
    CqlSession plain = SharedNode.session();
    long written =
        plain
            .execute("SELECT writetime(salary) FROM " + name + " WHERE p = 1 AND c = 2")
            .one()
            .getLong(0);
    plain.execute(
        "UPDATE " + name + " USING TIMESTAMP ? SET salary = ? WHERE p = 1 AND c = 2",
        written + 1,
        ByteBuffer.wrap(cell));
  }
}
