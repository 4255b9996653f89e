package io.blindsum.cli.internal.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LoadProgressTest {
  private static String show(boolean terminal) {
    StringWriter err = new StringWriter();
    AtomicLong clock = new AtomicLong();
    try (LoadProgress progress = new LoadProgress(new PrintWriter(err), terminal, clock::get)) {
      for (int second = 0; second <= 5; second++) {
        clock.set(second * 1_000_000_000L);
        progress.progress(200 + 10 * second, 999);
      }
      progress.note("A note.");
    }
    return err.toString();
  }

  @Test
  void should_draw_a_bar_on_a_terminal_and_clear_it_for_a_note() {
    assertThat(show(true))
        .contains(
            "\r\033[K[=====               ] 25% of 999 rows, 10 rows/s, 1:15 left\r\033[KA note.");
  }

  @Test
  void should_print_an_occasional_plain_line_elsewhere() {
    assertThat(show(false).lines())
        .containsExactly("25% of 999 rows, 10 rows/s, 1:15 left", "A note.");
  }
}
