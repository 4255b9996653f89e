package io.blindsum.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cli.Blindsum;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
  private static final String SMALL_ENCODERS =
      "encoders --set schemes=symmetria --set rounds=2 --set turn-millis=0 --set tpch-rows=20";

  @TempDir Path folder;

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
      return Map.of("number", "100");
    }

    @Override
    public Map<String, String> quickDefaults() {
      return Map.of("number", "1");
    }

    @Override
    public List<Plot> plots() {
      return List.of(Plot.bars("all", "Halves", "Size", "(?<x>.+)"));
    }

    @Override
    public void run(Settings settings, Report report) {
      double half = settings.integer("number") / 2.0;
      report.figure("half", Estimate.mean(half - 1, half, half + 1));
      report.note("1 < 2");
    }
  }

  @Test
  void should_take_settings_from_the_profile_unless_they_are_changed() {
    assertThat(bench("halving")).isZero();
    assertThat(bench("halving --profile full")).isZero();
    assertThat(bench("halving --profile full --set number=7")).isZero();

    assertThat(out.toString(UTF_8).lines().filter(line -> !line.equals("name,value")))
        .containsExactly("halving.half,0.5", "halving.half,50", "halving.half,3.5");
  }

  @Test
  void should_refuse_an_unknown_suite_or_setting_before_running_any() {
    assertThat(bench("halving doubling")).isEqualTo(2);
    assertThat(bench("halving --set nubmer=7")).isEqualTo(2);
    assertThat(bench("halving targets")).isEqualTo(2);
    assertThat(err.toString(UTF_8))
        .contains("suite 'doubling'", "setting 'nubmer'", "'targets' runs alone");
    assertThat(out.size()).isZero();
  }

  @Test
  void should_replace_a_suites_figures_and_draw_them_again_on_request() throws IOException {
    assertThat(bench("--redraw")).isEqualTo(1);
    assertThat(bench("halving")).isZero();
    assertThat(bench("halving --set number=8")).isZero();
    Files.delete(folder.resolve("report.html"));

    assertThat(bench("--redraw")).isZero();

    assertThat(Files.readAllLines(folder.resolve("figures.csv")))
        .containsExactly("name,value,margin95,samples", "halving.half,4,2.5,3");
    assertThat(folder.resolve("plots/halving-all.png")).isNotEmptyFile();
    assertThat(Files.readString(folder.resolve("report.html")))
        .contains("<td>halving.half</td><td>4</td><td>2.5</td>", "1 &lt; 2", "data:image/png");
  }

  @Test
  void should_measure_the_data_sets_that_are_there_and_name_those_that_are_not()
      throws IOException {
    Files.writeString(folder.resolve("bitcoin.csv"), "1.5\n-20.25\n300\n");

    assertThat(bench(SMALL_ENCODERS + " --set data-sets=bitcoin,hg38,p_size")).isZero();

    assertThat(out.toString(UTF_8))
        .contains(
            "encoders.bitcoin.values,3\n",
            "encoders.symmetria.bitcoin.stored.fsenc.micros,",
            "encoders.symmetria.p_size.published.asenc.micros,")
        .doesNotContain("hg38");
    assertThat(Files.readString(folder.resolve("report.html"))).contains("hg38 is absent");
    assertThat(folder.resolve("plots/encoders-symmetria-stored.png")).isNotEmptyFile();
  }

  @Test
  void should_go_on_after_a_suite_fails_and_then_fail() throws IOException {
    Files.writeString(folder.resolve("hg38.csv"), "exons\n1\n");

    assertThat(bench(SMALL_ENCODERS + " --set data-sets=hg38 halving")).isEqualTo(1);

    assertThat(out.toString(UTF_8).lines()).containsExactly("name,value", "halving.half,0.5");
    assertThat(err.toString(UTF_8)).contains("must have no header", "suites failed: encoders.");
    assertThat(Files.readString(folder.resolve("report.html"))).contains("FAILED");
  }

  private int bench(String words) {
    List<String> arguments =
        new ArrayList<>(List.of("bench", "--out=" + folder, "--data=" + folder));
    arguments.addAll(List.of(words.split(" ")));
    return Blindsum.run(InputStream.nullInputStream(), out, err, arguments.toArray(String[]::new));
  }
}
