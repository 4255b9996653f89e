package io.blindsum.core.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class IdRunsTest {
  @Test
  void should_refuse_more_runs_than_its_limit_over_all_streams() {
    IdRuns ids = new IdRuns(5);
    for (long counter : new long[] {0, 1, 2, 4, 6, 8}) {
      ids.add(1, counter);
    }
    ids.add(2, 0);

    assertThatThrownBy(() -> ids.add(1, 20)).hasMessageContaining("at most 5 runs");
    assertThat(ids.count()).isEqualTo(7);
  }
}
