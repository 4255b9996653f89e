package io.blindsum.internal.plan;

import static com.datastax.oss.driver.api.core.CqlIdentifier.fromInternal;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableCommentTest {
  /** Tables hold this line, so every release must read it. */
  private static final String LINE =
      "blindsum-record 1 {\"keyring\":\"0a1b2c3d\",\"retired\":[1,2],\"columns\":{"
          + "\"It's\\n\":{\"type\":\"text\",\"context\":\"k.t.It's\\n\",\"key-version\":3},"
          + "\"home\":{\"type\":\"list<\\\"place\\\">\",\"context\":\"k.t.home\",\"user-types\":{\"place\":["
          + "{\"name\":\"street\",\"type\":\"text\"},{\"name\":\"zip\",\"type\":\"int\"}]}}}}";

  private static final TypeRecord PLACE = type("street text", "zip int");
  private static final TableRecord RECORD =
      new TableRecord(
          "0a1b2c3d",
          Set.of(2, 1),
          Set.of(),
          Map.of(
              fromInternal("It's\n"),
              new ColumnRecord("text", "k.t.It's\n", 3, Map.of()),
              fromInternal("home"),
              new ColumnRecord(
                  "list<\"place\">", "k.t.home", 0, Map.of(fromInternal("place"), PLACE))));

  @ParameterizedTest
  @ValueSource(
      strings = {"one", "two\nlines", "ends with a break\n", "\n", "on a blindsum-record 1"})
  void should_put_the_record_under_any_text_and_take_it_away_again(String text) {
    String stored = TableComment.of(text).withRecord(RECORD).toString();

    assertThat(stored).isEqualTo(text + "\n" + LINE);
    assertThat(TableComment.of(stored).record()).contains(RECORD);
    assertThat(TableComment.of(stored).withRecord(null)).hasToString(text);
  }

  @Test
  void should_ignore_unknown_members_and_keep_them_under_a_new_text() {
    String later = LINE.replace("{\"type\"", "{\"format\":[2],\"type\"");

    assertThat(TableComment.of(later).record()).contains(RECORD);
    assertThat(TableComment.of(later).withTextOf("new\n" + LINE)).hasToString("new\n" + later);
  }

  @Test
  void should_not_read_a_later_version() {
    TableComment comment = TableComment.of("blindsum-record 2 anything");

    assertThat(comment.record()).isEmpty();
    assertThat(comment.fault().orElseThrow()).contains("version 2", "Upgrade");
  }

  @Test
  void should_call_every_cut_or_mistyped_record_damaged() {
    List<String> lines = new ArrayList<>();
    for (int end = "blindsum-record ".length(); end < LINE.length(); end++) {
      lines.add(LINE.substring(0, end));
    }
    lines.add(LINE.replace("[1,2]", "[0]"));
    lines.add(LINE.replace("[1,2]", "1"));
    lines.add(LINE.replace("\"0a1b2c3d\"", "7"));
    lines.add(LINE.replace("\"key-version\":3", "\"key-version\":\"3\""));

    assertThat(lines)
        .allSatisfy(line -> assertThat(TableComment.of(line).fault()).contains("is damaged"));
  }

  @Test
  void should_let_fields_be_added_and_renamed_but_not_moved_removed_or_retyped() {
    assertThat(PLACE.isKeptBy(type("street text", "zip int", "floor int"))).isTrue();
    assertThat(PLACE.isKeptBy(type("road text", "zip int"))).isTrue();
    assertThat(PLACE.isKeptBy(type("street text"))).isFalse();
    assertThat(PLACE.isKeptBy(type("street text", "zip date"))).isFalse();
    assertThat(PLACE.isKeptBy(type("street text", "floor int", "zip int"))).isFalse();
  }

  private static TypeRecord type(String... fields) {
    return new TypeRecord(
        Stream.of(fields)
            .map(field -> field.split(" ", -1))
            .map(words -> new TypeRecord.FieldRecord(fromInternal(words[0]), words[1]))
            .toList());
  }

  @Test
  void should_keep_a_narrowed_version_for_equality_columns_alone() {
    TableRecord record =
        new TableRecord("0a1b2c3d", Set.of(1, 2), Set.of(), Map.of()).withMark(2, true);

    assertThat(RecordFormat.print(record)).contains("\"retired\":[1],\"equality-only\":[2]");
    assertThat(RecordFormat.parse(RecordFormat.print(record))).isEqualTo(record);
    assertThat(List.of(record.forbids(1, true), record.forbids(2, true), record.forbids(2, false)))
        .containsExactly(true, false, true);
  }
}
