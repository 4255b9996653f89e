package io.blindsum.policy;

import static com.datastax.oss.driver.api.core.CqlIdentifier.fromInternal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @TempDir Path folder;

  @Test
  void should_fill_in_defaults() {
    Policy policy =
        Policy.parse(
            """
            blindsum.tables."shop.orders" {
              quantity { type = int }
              total { type = decimal, scale = 2, scheme = paillier, encoder = rache, radix = 4 }
              note { type = text }
              email { type = text, equality = true, key-version = 2 }
              pin { type = int, scheme = none }
              stored-as = orders_encrypted
              migration = dual-write
            }
            """);
    TablePolicy table = table(policy, "shop", "orders");

    assertThat(policy.aggregation()).isEqualTo(Aggregation.CLIENT);
    assertThat(table.columns().values())
        .extracting(ColumnPolicy::scheme)
        .containsExactly("symmetria", "paillier", "none", "none", "none");
    assertThat(table.columns().get(fromInternal("total")).options())
        .isEqualTo(Map.of("radix", "4"));
    assertThat(table.columns().get(fromInternal("email")).keyVersion()).isEqualTo(2);
    assertThat(table.storedAs()).contains(fromInternal("orders_encrypted"));
    assertThat(table.isDualWrite()).isTrue();
  }

  @Test
  void should_follow_cql_case_and_quoting() {
    Policy policy =
        Policy.parse(
            """
            blindsum.tables."Shop.\\"Orders\\"" {
              Total { type = int }
              "\\"Net \\"\\"Pay\\"\\"\\"" { type = int }
              MIGRATION { type = text }
            }
            """);

    assertThat(table(policy, "shop", "Orders").columns())
        .containsOnlyKeys(
            fromInternal("total"), fromInternal("Net \"Pay\""), fromInternal("migration"));
    assertThat(policy.table(fromInternal("shop"), fromInternal("orders"))).isEmpty();
  }

  @Test
  void should_prefer_a_named_keyspace_to_the_wildcard() {
    Policy policy =
        Policy.builder()
            .withColumn("shop.local", "a", "int")
            .withColumn("*.local", "b", "int")
            .build();

    assertThat(table(policy, "shop", "local").columns()).containsOnlyKeys(fromInternal("a"));
    assertThat(table(policy, "other", "local").columns()).containsOnlyKeys(fromInternal("b"));
    assertThat(policy.table(fromInternal("system"), fromInternal("local"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "shop, products, true",
    "shop, orders, false",
    "shop, orders_v2, false",
    "shop_prod, products, false",
    "logs, tmp_1, true",
    "logs, events, false",
    "system_schema, tables, true",
    "system_of_record, people, false"
  })
  void should_treat_only_listed_tables_as_plain(String keyspace, String table, boolean plain) {
    Policy policy =
        Policy.builder()
            .withPlainTables("shop.*", "*.tmp_*")
            .withColumn("shop.orders", "total", "int")
            .withStoredAs("shop.orders", "orders_v2")
            .build();

    assertThat(policy.isPlain(fromInternal(keyspace), fromInternal(table))).isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scale = 2                                         | type is missing
          type = "list<"                                    | type
          type = counter                                    | counter
          type = decimal                                    | scale is missing
          type = double, scale = 2.5                        | whole number
          type = double, scale = -1                         | negative
          type = int, scale = 2                             | scale applies
          type = text, scale = 2                            | scale has no effect
          type = text, scheme = paillier                    | cannot sum text
          type = "vector<float, 3>", scheme = paillier      | cannot sum vector
          type = int, scheme = rot13                        | rot13
          type = int, encoder = morse                       | morse
          type = int, scheme = none, encoder = rache        | encoder has no effect
          type = int, equalty = true                        | equalty
          type = text, equalty = true                       | equalty
          type = decimal, equality = true                   | different bytes
          type = "set<int>", equality = true                | different bytes
          type = int, equality = true, scheme = paillier    | combined with equality
          type = text, unordered = true                     | unordered needs
          type = text, key-version = 2                      | key-version needs
          type = text, equality = true, key-version = 0     | 1 or more
          """)
  void should_name_the_column_of_an_impossible_setting(String block, String problem) {
    assertThatThrownBy(() -> Policy.parse("blindsum.tables.\"k.t\".pay { " + block + " }"))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContainingAll("blindsum.tables.\"k.t\".pay", problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          blindsun {}                                                    | no blindsum { } section
          blindsum {}, tables."k.t".c.type = int                         | tables is outside
          blindsum.plain-table = []                                      | blindsum.plain-table is not
          blindsum.plain-tables = [products]                             | keyspace.table
          blindsum.aggregation = both                                    | auto, server or client
          blindsum.keyring-id = xyz                                      | keyring-id
          blindsum.keyring = ${no.such.key}                              | no.such.key
          blindsum.tables.k.t.c.type = int                               | in quotes
          blindsum.tables."k.t*".c.type = int                            | must name one table
          blindsum.tables."system.local".c.type = int                    | system keyspace
          blindsum.tables."k.t" {}                                       | has no column
          blindsum.tables."k.t".c = int                                  | must be a column
          blindsum.tables."k.t".c = null                                 | must be a column
          blindsum.tables."k.t"."net pay".type = int                     | not a CQL name
          blindsum.tables."k.t" { c.type = int, C.type = int }           | given twice
          blindsum.tables { "k.t".c.type = int, "K.T".d.type = int }     | given twice
          blindsum.tables."k.t".migration.type = int                     | MIGRATION
          blindsum.tables."k.t" { c.type = int, migration = dual-write } | needs stored-as
          blindsum.tables."k.t" { c.type = int, stored-as = t }          | already belongs
          blindsum { tables."k.t".c.type = int, plain-tables = ["k.t"] } | which blindsum.tables
          """)
  void should_refuse_a_slip_in_the_file(String hocon, String problem) {
    assertThatThrownBy(() -> Policy.parse(hocon))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void should_open_cells_under_another_spelling_of_the_type_or_an_overridden_context() {
    ColumnPolicy written = ColumnPolicy.builder("frozen<list<VARCHAR>>").build();
    ColumnPolicy restored = ColumnPolicy.builder("list<text>").withContext("k.old.c").build();
    ByteBuffer value = ByteBuffer.allocate(4);
    try (CellEngine engine = CellEngine.create(Keyring.generate())) {
      ByteBuffer cell = engine.column(spec(written, "old")).seal(value, null, RowKey.of(value));

      assertThat(engine.column(spec(restored, "new")).open(cell, RowKey.of(value)))
          .isEqualTo(value);
      assertThatThrownBy(() -> engine.column(spec(written, "new")).open(cell, RowKey.of(value)))
          .isInstanceOf(BlindsumException.class);
    }
  }

  @Test
  void should_find_the_keyring_and_passphrase_beside_the_file() throws IOException {
    Keyring keyring = Keyring.generate();
    KeyringFile.create(
        folder.resolve("keys"), keyring, Passphrase.wrapper("two words".toCharArray()));
    Files.writeString(folder.resolve("secret"), "two words\r\n");
    Path file = folder.resolve("app.conf");
    Files.writeString(file, "blindsum { keyring = keys, passphrase-file = secret }");
    PolicyFile.addKeyringId(file, keyring.id());
    Policy policy = Policy.load(file);

    char[] passphrase = policy.passphrase(Map.of()).orElseThrow();
    assertThat(policy.openKeyring(Passphrase.wrapper(passphrase)).id()).isEqualTo(keyring.id());
    assertThat(policy.passphrase(Map.of("BLINDSUM_PASSPHRASE", "x")).orElseThrow())
        .containsExactly('x');
  }

  @Test
  void should_refuse_another_keyring() {
    Keyring keyring = Keyring.generate();
    String other = keyring.id().equals("00000000") ? "00000001" : "00000000";

    assertThatThrownBy(() -> Policy.builder().withKeyringId(other).build().checkKeyring(keyring))
        .hasMessageContainingAll("keyring-id", other, keyring.id());
  }

  private static ColumnSpec spec(ColumnPolicy column, String table) {
    return column.spec(fromInternal("k"), fromInternal(table), fromInternal("c"));
  }

  private static TablePolicy table(Policy policy, String keyspace, String table) {
    return policy.table(fromInternal(keyspace), fromInternal(table)).orElseThrow();
  }
}
