package io.blindsum.loader.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Parsed;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.TablePlan;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
  /** 3,000 rows under 2,500 keys, and one bad row. */
  private static byte[] file() {
    StringBuilder text = new StringBuilder("a,b,c\nbad\n");
    for (int i = 0; i < 3000; i++) {
      text.append(i % 2500 / 5)
          .append(',')
          .append(i % 5)
          .append(i < 2500 ? ".5" : ".50")
          .append(",x\n");
    }
    return text.toString().getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000_000, 8000})
  void should_count_the_same_whatever_the_memory(int memory) {
    LoadOptions options = new LoadOptions("ks.t").withKey("a,b").withType("b", "decimal");
    List<String> notes = new ArrayList<>();
    try (TextSource source = Parsed.open(file(), options)) {
      TablePlan plan = Parsed.plan(source, options, notes);

      assertThat(RepeatedKeys.find(plan, false, memory, notes::add).count()).isEqualTo(500);
    }
    assertThat(notes).hasSize(5).allMatch(note -> note.contains("repeats the key"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000_000, 8000})
  void should_name_both_lines_of_different_rows_with_one_key(int memory) {
    LoadOptions options = new LoadOptions("ks.t").withKey("a,b").withType("b", "decimal");
    byte[] text = (new String(file(), UTF_8) + "499,4.5,secret\n").getBytes(UTF_8);
    try (TextSource source = Parsed.open(text, options)) {
      TablePlan plan = Parsed.plan(source, options, new ArrayList<>());

      assertThatThrownBy(() -> RepeatedKeys.find(plan, false, memory, note -> {}))
          .hasMessageContainingAll("line 3003 has the key of in.csv, line 2502", "--later-wins")
          .hasMessageNotContaining("secret");
      assertThat(RepeatedKeys.find(plan, true, memory, note -> {}).count()).isEqualTo(501);
    }
  }

  @Test
  void should_deal_rows_to_shares_by_the_secret() {
    List<Long> dealt = firstOfTwoShares(new byte[] {1});
    assertThat(dealt).hasSizeBetween(1000, 2000).isEqualTo(firstOfTwoShares(new byte[] {1}));
    assertThat(dealt).isNotEqualTo(firstOfTwoShares(new byte[] {2}));
  }

  private static List<Long> firstOfTwoShares(byte[] secret) {
    LoadOptions options = new LoadOptions("ks.t").withKey("a,b");
    List<Long> numbers = new ArrayList<>();
    try (TextSource source = Parsed.open(file(), options);
        RowPass pass =
            new RowPass(Parsed.plan(source, options, new ArrayList<>()), any -> secret, 0, 2)) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        numbers.add(item.number());
      }
    }
    return numbers;
  }

  @Test
  void should_derive_row_ids_from_the_secret_and_the_line() {
    byte[] other = new byte[32];
    other[31] = 1;
    RowIds ids = new RowIds(new byte[32]);
    assertThat(ids.of(2))
        .isEqualTo(new RowIds(new byte[32]).of(2))
        .isNotEqualTo(ids.of(3))
        .isNotEqualTo(new RowIds(other).of(2));
  }
}
