package io.blindsum.policy;

import static com.datastax.oss.driver.api.core.CqlIdentifier.fromInternal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
  private static final CqlIdentifier SHOP = fromInternal("shop");
  private static final CqlIdentifier ORDERS = fromInternal("Orders");
  private static final Map<CqlIdentifier, ColumnPolicy> COLUMNS =
      Map.of(
          fromInternal("total"), ColumnPolicy.builder("decimal").withScale(0).build(),
          fromInternal("Net.Pay"), ColumnPolicy.builder("int").withScheme("none").build(),
          fromInternal("migration"), ColumnPolicy.builder("map<text, int>").build(),
          fromInternal("include"), ColumnPolicy.builder("text").withEquality(true).build(),
          fromInternal("nullable"), ColumnPolicy.builder("bigint").withContext("a.b.c").build());

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# ours\nblindsum { plain-tables = [\"a.b\"] } # no line break",
        "# ours\n{ \"blindsum\": { \"plain-tables\": [\"a.b\"] } }\n"
      })
  void should_add_tables_and_keep_what_is_there(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("app.conf"), text);

    PolicyFile.addTable(file, SHOP, ORDERS, COLUMNS);
    PolicyFile.addPlainTable(file, SHOP, fromInternal("products"));

    Policy policy = Policy.load(file);
    assertThat(policy.table(SHOP, ORDERS).orElseThrow().columns()).isEqualTo(COLUMNS);
    assertThat(policy.isPlain(SHOP, fromInternal("products"))).isTrue();
    assertThat(policy.isPlain(fromInternal("a"), fromInternal("b"))).isTrue();
    assertThat(file).content().startsWith("# ours\n");
  }

  @Test
  void should_leave_the_file_alone_if_the_entry_is_there_or_contradicts_it() throws IOException {
    Path file = Files.writeString(folder.resolve("app.conf"), "blindsum {}\n");
    PolicyFile.addTable(file, SHOP, ORDERS, COLUMNS);
    String before = Files.readString(file);

    PolicyFile.addTable(file, SHOP, ORDERS, COLUMNS);
    assertThatThrownBy(() -> PolicyFile.addTable(file, SHOP, ORDERS, Map.of()))
        .hasMessageContaining("another policy");
    assertThatThrownBy(() -> PolicyFile.addPlainTable(file, SHOP, ORDERS))
        .hasMessageContaining("encrypts");

    assertThat(file).hasContent(before);
  }

  @Test
  void should_lose_no_entry_when_threads_add_at_once() throws IOException {
    Path file = Files.writeString(folder.resolve("app.conf"), "blindsum {}\n");

    IntStream.range(0, 8)
        .parallel()
        .forEach(i -> PolicyFile.addTable(file, SHOP, fromInternal("t" + i), COLUMNS));

    assertThat(Policy.load(file).tables()).hasSize(8);
  }
}
