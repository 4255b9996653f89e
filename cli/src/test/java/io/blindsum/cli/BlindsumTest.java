package io.blindsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cli.internal.DriverSessions;
import io.blindsum.policy.Policy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;

class BlindsumTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  static Stream<String> commands() {
    return ServiceLoader.load(Subcommand.class).stream()
        .map(provider -> provider.type().getAnnotation(Command.class).name());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void should_give_an_example_in_the_help_of(String command) {
    assertThat(run(command, "--help")).isZero();
    assertThat(out.toString(UTF_8)).containsPattern("(?s)Example.*blindsum " + command);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "qeury",
        "cluster",
        "cluster restart",
        "cluster start --nodes 11",
        "query --format xml",
        "query --contact host:99999",
        "query --raw --aggregation server",
        "query caf\uFFFD",
        "install",
        "keygen --passphrase secret"
      })
  void should_report_wrong_usage_with_status_2(String line) {
    assertThat(run(line.split(" ", -1))).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(err.toString(UTF_8)).startsWith("blindsum: ").doesNotContain("\tat ");
    assertThat(out.size()).isZero();
  }

  @Test
  void should_complete_commands_and_options() {
    assertThat(run("completion")).isZero();
    assertThat(out.toString(UTF_8)).contains("complete -F", "keygen", "--aggregation");
  }

  @Test
  void should_fail_if_the_results_cannot_be_written() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();

    assertThat(Blindsum.run(InputStream.nullInputStream(), closed, err, "completion"))
        .isEqualTo(ExitStatus.FAILED);
    assertThat(err.toString(UTF_8)).contains("results are incomplete");
  }

  @Test
  void should_load_every_example_config() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../conf"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".conf")))
          .isNotEmpty()
          .allSatisfy(
              file -> {
                assertThat(Policy.load(file).tables()).isNotEmpty();
                assertThat(DriverSessions.settings(file, List.of()).isResolved()).isTrue();
              });
    }
  }

  private int run(String... arguments) {
    return Blindsum.run(InputStream.nullInputStream(), out, err, arguments);
  }
}
