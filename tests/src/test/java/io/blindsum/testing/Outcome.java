package io.blindsum.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended, and what it wrote to standard output and standard error. */
public record Outcome(int status, String out, String err) {
  /** Asserts that the command succeeded. */
  public Outcome succeeded() {
    assertThat(status).as("exit status after:%n%s%s", out, err).isZero();
    return this;
  }

  /** Asserts that the command failed with one message and no stack trace, and returns that. */
  public String failure() {
    assertThat(status).as("exit status after:%n%s%s", out, err).isEqualTo(1);
    assertThat(err).containsOnlyOnce("blindsum: ").doesNotContain("\tat ", "a bug in Blindsum");
    return err.substring(err.indexOf("blindsum: ")).strip();
  }

  /** The lines of standard output. */
  public List<String> lines() {
    return out.lines().toList();
  }
}
