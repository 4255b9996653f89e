package io.blindsum.record;

import static io.blindsum.record.Clients.rows;
import static io.blindsum.record.Clients.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.RefusedStatementException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Changes one thing in a random policy or keyring. Each statement of the changed client must give
 * the right answer or be refused, and what it stored must be right for the table's own client.
 */
class ChangedClientIT {
  private static final long SEED = Long.getLong("blindsum.test.seed", 5);
  private static final int ROUNDS = Integer.getInteger("blindsum.test.rounds", 1);
  private static final List<String> COLUMNS = List.of("id", "tag", "note", "pay");

  private enum Change {
    NOTHING,
    SCHEME,
    ENCODER,
    ROTATE,
    ROTATE_AND_ACTIVATE,
    OMIT_COLUMN,
    PLAIN_TABLE,
    TYPE,
    EQUALITY,
    KEY_VERSION,
    CONTEXT,
    CONTEXT_TABLE,
    KEYRING;

    boolean isFree() {
      return compareTo(OMIT_COLUMN) < 0;
    }
  }

  private record Person(String id, String tag, String note, long pay) {
    List<Object> values() {
      return List.of(id, tag, note, pay);
    }
  }

  private final Clients clients = new Clients();
  private final Map<String, Person> model = new HashMap<>();
  private final List<byte[]> secrets = new ArrayList<>();
  private Random random;
  private Keyring next;

  @AfterEach
  void close() {
    clients.close();
  }

  static Stream<Arguments> cases() {
    Random seeds = new Random(SEED);
    return IntStream.range(0, 2 * ROUNDS)
        .boxed()
        .flatMap(
            round ->
                Stream.of(Change.values())
                    .map(change -> Arguments.of(change, round % 2 == 0, seeds.nextLong())));
  }

  @ParameterizedTest(name = "{0}, recorded: {1}, seed {2}")
  @MethodSource("cases")
  void should_answer_rightly_or_refuse(Change change, boolean recorded, long seed) {
    random = new Random(seed);
    Keyring keyring = clients.keyring.rotate().activate();
    Map<String, String> columns = new HashMap<>();
    columns.put("id", "type = text, equality = true, key-version = " + (1 + random.nextInt(2)));
    columns.put("tag", "type = text, equality = true, key-version = " + (1 + random.nextInt(2)));
    columns.put("note", "type = text");
    columns.put("pay", "type = bigint" + (random.nextBoolean() ? "" : ", scheme = none"));
    CqlSession own = clients.client(clients.protect(block(columns)), keyring);
    run(own, "CREATE TABLE t (id text PRIMARY KEY, tag text, note text, pay bigint)");
    clients.keepRecord(recorded);
    for (int i = random.nextInt(12) + (recorded ? 0 : 1); i > 0; i--) {
      write(own, false);
    }

    // A change to one column is tried on each in turn.
    for (String column : COLUMNS) {
      CqlSession changed = changedClient(change, column, new HashMap<>(columns), keyring);
      int refused = 0;
      for (int step = 0; step < 12; step++) {
        try {
          step(changed, step);
        } catch (RefusedStatementException e) {
          assertThat(e.getMessage()).contains(clients.table).doesNotContain("secret");
          refused++;
        }
      }
      assertThat(refused == 0)
          .as("no refusal after a change to %s", column)
          .isEqualTo(change.isFree());
      changed.close();
    }

    CqlSession reader = clients.client(clients.protect(block(columns)), rotated(keyring));
    assertThat(rows(reader, "SELECT id, tag, note, pay FROM t"))
        .containsExactlyInAnyOrderElementsOf(model.values().stream().map(Person::values).toList());
    model.keySet().forEach(id -> lookUp(reader, id));
    assertNoSecretIsStored();
  }

  /** The one later keyring of this test. */
  private Keyring rotated(Keyring keyring) {
    if (next == null) {
      next = keyring.rotate();
    }
    return next;
  }

  private CqlSession changedClient(
      Change change, String column, Map<String, String> columns, Keyring keyring) {
    String keys = columns.get(column);
    String equalityColumn = keys.contains("equality") ? column : "id";
    Keyring changedKeyring = keyring;
    String more = "";
    switch (change) {
      case SCHEME -> columns.put("pay", "type = bigint, scheme = paillier, modulus-bits = 2048");
      case ENCODER ->
          columns.put(
              "pay", "type = bigint, encoder = " + (random.nextBoolean() ? "rache" : "asenc"));
      case ROTATE -> changedKeyring = rotated(keyring);
      case ROTATE_AND_ACTIVATE -> changedKeyring = rotated(keyring).activate();
      case OMIT_COLUMN -> columns.remove(column);
      case TYPE ->
          columns.put(
              column, column.equals("pay") ? "type = timestamp" : keys.replace("text", "ascii"));
      case EQUALITY ->
          columns.put(
              column, keys.contains("equality") ? "type = text" : keys + ", equality = true");
      case KEY_VERSION ->
          columns.compute(
              equalityColumn,
              (name, old) -> old + ", key-version = " + (old.endsWith("1") ? 2 : 1));
      case CONTEXT -> columns.put(column, keys + ", context = elsewhere");
      case CONTEXT_TABLE -> more = "context-table = \"other.t\", ";
      case KEYRING -> changedKeyring = Keyring.generate().rotate().activate();
      case NOTHING, PLAIN_TABLE -> {}
    }
    Policy policy =
        change == Change.PLAIN_TABLE
            ? clients.policy("plain-tables = [\"KS.*\"]")
            : clients.protect(more + block(columns));
    return clients.client(policy, changedKeyring);
  }

  private static String block(Map<String, String> columns) {
    return columns.entrySet().stream()
        .map(column -> column.getKey() + " { " + column.getValue() + " }")
        .collect(joining(", "));
  }

  private void step(CqlSession session, int step) {
    switch (step % 6) {
      case 0 -> write(session, false);
      case 1 -> write(session, true);
      case 2 -> lookUp(session, anyId());
      case 3 -> {
        String tag = "secret-tag-" + random.nextInt(3);
        assertThat(rows(session, "SELECT count(*) FROM t WHERE tag = ? ALLOW FILTERING", tag))
            .containsExactly(
                List.of(
                    model.values().stream().filter(person -> person.tag().equals(tag)).count()));
      }
      case 4 ->
          assertThat(rows(session, "SELECT sum(pay) FROM t"))
              .containsExactly(List.of(model.values().stream().mapToLong(Person::pay).sum()));
      default -> {
        String id = anyId();
        session.execute("DELETE FROM t WHERE id = ?", model.size() > 1 ? id : "secret-absent");
        if (model.size() > 1) {
          model.remove(id);
        }
      }
    }
  }

  private String anyId() {
    return "secret-id-" + random.nextInt(10);
  }

  private void write(CqlSession session, boolean asConstants) {
    Person person =
        new Person(
            anyId(),
            "secret-tag-" + random.nextInt(3),
            "secret-" + random.nextLong(),
            random.nextLong() >> 8);
    secrets.add(ByteBuffer.allocate(Long.BYTES).putLong(person.pay()).array());
    String insert = "INSERT INTO t (id, tag, note, pay) VALUES ";
    if (asConstants) {
      session.execute(
          insert
              + "('%s', '%s', '%s', %d)"
                  .formatted(person.id(), person.tag(), person.note(), person.pay()));
    } else {
      session.execute(insert + "(?, ?, ?, ?)", person.values().toArray());
    }
    model.put(person.id(), person);
  }

  private void lookUp(CqlSession session, String id) {
    assertThat(rows(session, "SELECT id, tag, note, pay FROM t WHERE id = ?", id))
        .isEqualTo(Stream.ofNullable(model.get(id)).map(Person::values).toList());
  }

  private void assertNoSecretIsStored() {
    secrets.add("secret".getBytes(UTF_8));
    for (List<Object> row : rows(clients.plain, "SELECT * FROM t")) {
      for (Object value : row) {
        String stored = ISO_8859_1.decode((ByteBuffer) value).toString();
        secrets.forEach(
            secret -> assertThat(stored).doesNotContain(new String(secret, ISO_8859_1)));
      }
    }
  }
}
