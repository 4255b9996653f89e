package io.blindsum.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import io.blindsum.core.BlindsumException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void should_describe_the_cause_inside_wrappers() {
    Exception missing = new UncheckedIOException(new NoSuchFileException("pay.csv"));

    assertThat(Failures.describe(new CompletionException(missing)))
        .isEqualTo("pay.csv does not exist.");
  }

  @Test
  void should_describe_a_lost_connection_that_a_message_quotes() {
    Exception lost = new ClosedConnectionException("Unexpected error on channel");
    Exception gaveUp =
        new BlindsumException("A write failed: " + lost.getMessage() + ". Run it again", lost);

    assertThat(Failures.describe(gaveUp))
        .isEqualTo(
            "A write failed: Lost the connection to Cassandra. Check the node and the network. Run it again");
  }

  @Test
  void should_withhold_the_text_of_an_unforeseen_exception() {
    assertThat(Failures.describe(new NumberFormatException("For input string: \"91,000\"")))
        .contains("NumberFormatException", "BLINDSUM_DEBUG")
        .doesNotContain("91,000");
  }
}
