package io.blindsum.bench.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.bench.internal.ciphers.BareScheme;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private final List<Long> taken = new ArrayList<>();

  /** Claims a millisecond for each value. */
  private final Workload workload =
      values -> {
        Arrays.stream(values).forEach(taken::add);
        return values.length / 1e3;
      };

  @Test
  void should_take_every_value_once_in_a_turn_with_no_time_limit() throws Exception {
    long[] values = Sampler.randomValues(600, 1000);

    new Sampler(workload, values, 0).call();

    assertThat(taken).isEqualTo(Arrays.stream(values).boxed().toList());
  }

  @Test
  void should_go_on_from_where_the_last_turn_ran_out_of_time() throws Exception {
    Sampler sampler = new Sampler(workload, new long[] {1, 2, 3}, 2);

    assertThat(List.of(sampler.call(), sampler.call())).containsOnly(1000.0);
    assertThat(taken).containsExactly(1L, 2L, 3L, 1L);
  }

  @Test
  void should_give_no_time_for_an_encryption_that_is_wrong() {
    try (BareScheme<?> scheme = BareScheme.symmetria()) {
      Sampler sampler = new Sampler(offByOne(scheme), new long[] {10, 20}, 0);

      assertThatThrownBy(sampler::call).hasMessage("2 timed values add up to 32 in place of 30.");
    }
  }

  private static <C> Workload offByOne(BareScheme<C> scheme) {
    return scheme.checked(value -> scheme.writer().encrypt(value.add(BigInteger.ONE)));
  }
}
