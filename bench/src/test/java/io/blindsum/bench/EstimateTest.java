package io.blindsum.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class EstimateTest {
  @Test
  void should_give_the_interval_of_a_table_of_students_distribution() {
    Estimate mean = Estimate.mean(4, 6, 8);

    assertThat(mean.value()).isEqualTo(6);
    assertThat(mean.margin()).isCloseTo(4.303 * 2 / Math.sqrt(3), within(0.001));
  }

  @Test
  void should_give_no_interval_for_one_sample() {
    assertThat(Estimate.mean(4).hasInterval()).isFalse();
  }

  @Test
  void should_widen_a_ratio_only_for_drift_that_its_sides_do_not_share() {
    double[] drifting = {1, 2, 3};

    assertThat(Estimate.ratio(new double[] {3, 6, 9}, drifting)).isEqualTo(new Estimate(3, 0, 3));
    assertThat(Estimate.ratio(new double[] {6, 6, 6}, drifting).margin())
        .isCloseTo(4.303 * 3 / Math.sqrt(3) / 2, within(0.001));
  }

  @Test
  void should_keep_the_relative_margin_when_a_time_becomes_a_rate() {
    assertThat(new Estimate(4, 1, 5).inverse().times(80)).isEqualTo(new Estimate(20, 5, 5));
  }
}
