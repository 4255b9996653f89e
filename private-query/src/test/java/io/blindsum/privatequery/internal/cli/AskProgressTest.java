package io.blindsum.privatequery.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.QueryEstimate;
import io.blindsum.privatequery.QueryProgress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AskProgressTest {
  private static final QueryEstimate ESTIMATE =
      new QueryEstimate(Duration.ofSeconds(95), 300 << 20, 20 << 20);

  private final StringWriter err = new StringWriter();
  private long second;

  @Test
  void should_give_the_estimate_and_then_a_line_now_and_then() {
    report(false);

    assertThat(err.toString().lines())
        .containsExactly(
            "The provider estimates 95 s and 320 MB.",
            "Waiting, with 1 ahead in the queue",
            "0% done after 2 s",
            "5% done after 7 s");
  }

  @Test
  void should_redraw_one_line_on_a_terminal_and_take_it_away() {
    report(true);

    assertThat(err.toString()).containsOnlyOnce("\n").endsWith("6% done after 8 s\r\033[K");
  }

  private void report(boolean terminal) {
    try (AskProgress progress =
        new AskProgress(new PrintWriter(err), terminal, () -> second * 1_000_000_000L)) {
      for (; second <= 8; second++) {
        progress.accept(
            new QueryProgress(ESTIMATE, second < 2 ? 1 : 0, (int) Math.max(0, second - 2)));
      }
    }
  }
}
