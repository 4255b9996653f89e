package io.blindsum.core.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdRunsTest {
  @Test
  void should_refuse_more_runs_than_its_limit_over_all_streams() {
    IdRuns ids = new IdRuns(5);
    for (long counter : new long[] {0, 1, 2, 4, 6, 8}) {
      ids.add(1, counter);
    }
    ids.add(2, 0);
    ids.add(3, 0);

    assertThatThrownBy(() -> ids.add(1, 20)).hasMessageContaining("at most 5 runs");
    assertThat(ids.count()).isEqualTo(8);
  }

  @Test
  void should_count_runs_against_its_limit_only_once_they_are_joined() {
    IdRuns ids = new IdRuns(8);
    for (long counter = 999; counter >= 0; counter--) {
      ids.add(1, counter);
    }
    List<Long> lengths = new ArrayList<>();
    ids.forEachRun((high, low, length) -> lengths.add(length));

    assertThat(lengths).containsExactly(1000L);
  }
}
