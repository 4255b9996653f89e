package io.blindsum.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class RaceTest {
  @Test
  void should_let_another_contender_go_first_in_each_round() throws Exception {
    List<String> turns = new ArrayList<>();

    new Race(1, 2).timed("a", () -> turns.add("a")).timed("b", () -> turns.add("b")).run();

    assertThat(turns).containsExactly("a", "b", "b", "a", "a", "b");
  }

  @Test
  void should_leave_the_warm_up_out_of_the_results() throws Exception {
    Iterator<Double> slow = List.of(1000.0, 4.0, 6.0, 8.0).iterator();

    Race.Results results =
        new Race(1, 3).measured("slow", slow::next).measured("fast", () -> 2.0).run();

    assertThat(results.mean("slow")).isEqualTo(6.0);
    assertThat(results.deviation("slow")).isEqualTo(2.0);
    assertThat(results.ratio("slow", "fast")).isEqualTo(3.0);
  }
}
