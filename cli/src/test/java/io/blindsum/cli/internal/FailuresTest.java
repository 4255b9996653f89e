package io.blindsum.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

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
  void should_withhold_the_text_of_an_unforeseen_exception() {
    assertThat(Failures.describe(new NumberFormatException("For input string: \"91,000\"")))
        .contains("NumberFormatException", "BLINDSUM_DEBUG")
        .doesNotContain("91,000");
  }
}
