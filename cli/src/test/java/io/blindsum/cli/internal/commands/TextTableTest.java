package io.blindsum.cli.internal.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private final StringWriter out = new StringWriter();
  private final TextTable table =
      new TextTable(new PrintWriter(out), List.of("name", "n"), List.of(false, true));

  @Test
  void should_align_columns_and_escape_control_characters() {
    table.add(List.of("a\n\033[2J", "7"));
    table.add(Arrays.asList("日本", null));
    table.finish();

    assertThat(out.toString().lines())
        .containsExactly(
            "name       |    n",
            "-----------+-----",
            "a\\n\\x1b[2J |    7",
            "日本       | null",
            "(2 rows)");
  }

  @Test
  void should_print_a_long_result_as_it_arrives_and_cut_nothing() {
    for (int row = 0; row < 1000; row++) {
      table.add(List.of("x".repeat(row), "1"));
    }

    assertThat(out.toString().lines()).hasSize(1002).endsWith("x".repeat(999) + " | 1");
  }
}
