package io.blindsum.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** The public data sets, which are kept outside the repository in {@code BLINDSUM_DATA}. */
public final class TestData {
  private TestData() {}

  /** Returns a file or folder. Without the variable the test is skipped, or under CI fails. */
  public static Path file(String name) {
    String folder = System.getenv().getOrDefault("BLINDSUM_DATA", "");
    if (!"true".equals(System.getenv("CI"))) {
      assumeTrue(!folder.isEmpty(), "BLINDSUM_DATA is not set");
    }
    assertThat(folder).as("BLINDSUM_DATA").isNotEmpty();
    Path file = Path.of(folder, name).toAbsolutePath();
    assertThat(file).exists();
    return file;
  }
}
