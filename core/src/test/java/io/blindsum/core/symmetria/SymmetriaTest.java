package io.blindsum.core.symmetria;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.IdRuns;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SymmetriaTest {
  private final Symmetria scheme = Symmetria.fromSeed(Cells.seed(1));

  private SymmetriaCiphertext encrypt(long value) {
    return scheme.encrypt(BigInteger.valueOf(value));
  }

  @Test
  void should_merge_partial_sums() {
    SymmetriaCiphertext total =
        scheme.add(scheme.add(encrypt(1), encrypt(2)), scheme.add(encrypt(3), encrypt(4)));
    assertThat(scheme.decrypt(total)).isEqualTo(10);
    assertThat(scheme.decrypt(scheme.add(total, total))).isEqualTo(20);
  }

  @Test
  void should_add_many_ids_in_any_order_into_one_run() {
    List<SymmetriaCiphertext> ones =
        new ArrayList<>(Stream.generate(() -> encrypt(1)).limit(200_000).toList());
    Collections.shuffle(ones, new Random(1));
    SymmetriaCiphertext total = ones.stream().reduce(scheme::add).orElseThrow();
    assertThat(scheme.decrypt(total)).isEqualTo(200_000);
    List<Long> runs = new ArrayList<>();
    total.weights().forEachRun((first, length, weight) -> runs.add(length));
    assertThat(runs).containsExactly(200_000L);
  }

  @Test
  void should_swap_all_ids_for_a_new_one_on_refresh() {
    SymmetriaCiphertext total = scheme.subtract(encrypt(4), encrypt(6));
    SymmetriaCiphertext fresh = scheme.refresh(total);
    assertThat(fresh.ids().keySet()).hasSize(1).doesNotContainAnyElementsOf(total.ids().keySet());
    assertThat(scheme.decrypt(fresh)).isEqualTo(-2);
  }

  @Test
  void should_catch_a_shifted_value_and_a_missing_id() {
    SymmetriaCiphertext one = encrypt(1);
    SymmetriaCiphertext total = scheme.add(one, encrypt(2));
    for (SymmetriaCiphertext wrong :
        List.of(
            new SymmetriaCiphertext(
                total.value().add(BigInteger.ONE), total.tag(), total.weights()),
            new SymmetriaCiphertext(total.value(), total.tag(), one.weights()))) {
      assertThatThrownBy(() -> scheme.decrypt(wrong)).hasMessageContaining("integrity");
    }
  }

  @Test
  void should_refuse_a_run_that_leaves_its_stream() {
    assertThatThrownBy(() -> new IdRuns().add(1, 0xffff_fffeL, 2)).hasMessageContaining("damaged");
    assertThatThrownBy(() -> new IdRuns().add(1, 0, 0)).hasMessageContaining("damaged");
  }
}
