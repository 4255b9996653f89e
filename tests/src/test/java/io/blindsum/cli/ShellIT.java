package io.blindsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types at a real pseudo-terminal, which script(1) provides. */
class ShellIT {
  private static final String PASSPHRASE = "tr0ub!dor\\3";

  @TempDir Path home;
  @TempDir Path elsewhere;
  private Process process;

  @AfterEach
  void endProcess() {
    if (process != null) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  @Test
  void should_prompt_for_the_passphrase_and_run_a_shell_that_writes_no_history() throws Exception {
    start("keygen");
    answer("New passphrase:", PASSPHRASE);
    answer("The same again:", PASSPHRASE);
    awaitSuccess();

    start("query", "--format=csv", "--contact=" + SharedNode.contact());
    answer("Passphrase for", PASSPHRASE);
    answer("blindsum>", "bogus;");
    answer("(?s)error:.*blindsum>", "SELECT (bigint) 42 AS answer");
    answer("(?s)answer.*\\.\\.\\.", "FROM system.local;");
    answer("(?s)answer\\s+42.*blindsum>", "exit");
    awaitSuccess();

    assertThat(screen()).doesNotContain(PASSPHRASE);
    assertThat(home.toFile().list()).containsOnly("blindsum.conf", "blindsum.keys");
  }

  private void start(String... arguments) throws IOException {
    StringJoiner line = new StringJoiner("' '", "stty rows 50 cols 200; exec '", "'");
    for (String word : Commands.process(List.of("-Duser.home=" + home), arguments).command()) {
      line.add(word.replace("'", "'\\''"));
    }
    ProcessBuilder builder =
        new ProcessBuilder("script", "-qec", line.toString(), "/dev/null")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(elsewhere.resolve("screen").toFile());
    builder.environment().remove("BLINDSUM_PASSPHRASE");
    builder.environment().put("SHELL", "/bin/sh");
    builder.environment().put("TERM", "xterm");
    process = builder.start();
  }

  private void answer(String promptPattern, String line) throws IOException {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(screen()).containsPattern(promptPattern));
    process.getOutputStream().write((line + "\r").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  private void awaitSuccess() throws Exception {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).as(screen()).isTrue();
    assertThat(process.exitValue()).as(screen()).isZero();
  }

  private String screen() throws IOException {
    return new String(Files.readAllBytes(elsewhere.resolve("screen")), UTF_8);
  }
}
