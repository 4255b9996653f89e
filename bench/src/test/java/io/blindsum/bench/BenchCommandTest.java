package io.blindsum.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cli.Blindsum;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BenchCommandTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  /** A suite that takes no time. */
  public static final class Halving implements Suite {
    @Override
    public String name() {
      return "halving";
    }

    @Override
    public String description() {
      return "Halves a number";
    }

    @Override
    public Map<String, String> defaults() {
      return Map.of("number", "1");
    }

    @Override
    public void run(Settings settings, Report report) {
      report.figure("half", settings.integer("number") / 2.0);
    }
  }

  @Test
  void should_print_the_figures_of_a_suite_with_changed_settings() {
    assertThat(run("bench", "halving", "--set", "number=7")).isZero();
    assertThat(out.toString(UTF_8).lines()).containsExactly("name,value", "halving.half,3.5");
  }

  @Test
  void should_refuse_an_unknown_suite_or_setting_before_running_any() {
    assertThat(run("bench", "halving", "doubling")).isEqualTo(2);
    assertThat(run("bench", "halving", "--set", "nubmer=7")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("suite 'doubling'", "setting 'nubmer'");
    assertThat(out.size()).isZero();
  }

  private int run(String... arguments) {
    return Blindsum.run(InputStream.nullInputStream(), out, err, arguments);
  }
}
