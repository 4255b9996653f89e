package io.blindsum.record;

import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.FrozenKeyrings;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A table with no record, filled with the cells and keyrings that the first release froze. */
class FirstReleaseIT {
  private static final Path VECTORS = Path.of("vectors");

  private final Clients clients = new Clients();

  @AfterEach
  void close() {
    clients.close();
  }

  @Test
  void should_read_sum_and_write_with_no_step_by_the_user() throws IOException {
    run(
        clients.plain,
        "CREATE TABLE t (email blob PRIMARY KEY, note blob, price blob, total blob)");
    clients.plain.execute(
        "INSERT INTO t (email, note, price, total) VALUES (?, ?, ?, ?)",
        cell("equality"),
        cell("sealed"),
        cell("symmetria-scaled"),
        cell("paillier-2048"));
    Policy policy =
        clients.protect(
            """
            context-table = "shop.orders"
            email { type = text, equality = true }
            note { type = text }
            price { type = decimal, scale = 4 }
            total { type = varint }
            """);
    EncryptedSession session = clients.client(policy, keyring("full"));

    run(session, "INSERT INTO t (email, total) VALUES ('grace@example.org', 23)");

    assertThat(rows(session, "SELECT note, price FROM t WHERE email = 'ada@example.org'"))
        .containsExactly(List.of("handle with care", new BigDecimal("1.50")));
    assertThat(rows(session, "SELECT sum(total) FROM t"))
        .containsExactly(List.of(BigInteger.valueOf(-100)));
    assertThat(session.check().mismatches()).isEmpty();
    assertThat(clients.comment()).isEmpty();
  }

  @Test
  void should_take_writes_from_a_writer_keyring() throws IOException {
    run(clients.plain, "CREATE TABLE t (id int PRIMARY KEY, note blob)");
    clients.plain.execute("INSERT INTO t (id, note) VALUES (1, ?)", cell("sealed"));
    Policy policy = clients.protect("context-table = \"shop.orders\", note { type = text }");

    run(clients.client(policy, keyring("writer")), "INSERT INTO t (id, note) VALUES (2, 'new')");

    assertThat(rows(clients.client(policy, keyring("full")), "SELECT note FROM t WHERE id = 2"))
        .containsExactly(List.of("new"));
  }

  private static ByteBuffer cell(String name) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(VECTORS.resolve(name + ".cell")));
  }

  private static Keyring keyring(String name) throws IOException {
    return FrozenKeyrings.open(VECTORS.resolve(name + ".keyring"));
  }
}
