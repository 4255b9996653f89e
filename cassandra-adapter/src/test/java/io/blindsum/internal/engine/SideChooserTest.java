package io.blindsum.internal.engine;

import static io.blindsum.internal.plan.Side.CLIENT;
import static io.blindsum.internal.plan.Side.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.internal.plan.Side;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs splits of 100 ms one after another, on sides whose cost for a row the test sets. */
class SideChooserTest {
  private static final long SPLIT_NANOS = 100_000_000;

  private final SideChooser chooser = new SideChooser();
  private long now;

  @ParameterizedTest
  @CsvSource({
    "9, 50, CLIENT",
    "630, 50, SERVER",
    "64, 45, SERVER",
    "40, 200, CLIENT",
    "9, 2, SERVER"
  })
  void should_give_nearly_all_the_time_to_the_quicker_side(
      int clientMicros, int serverMicros, Side quicker) {
    List<Side> sides = run(2000, clientMicros, serverMicros);

    assertThat(Collections.frequency(sides, quicker)).isBetween(1850, 1990);
  }

  @Test
  void should_start_on_the_client_and_leave_a_thin_link_after_two_rounds() {
    assertThat(run(8, 630, 50)).containsOnly(CLIENT);
    assertThat(run(100, 630, 50)).containsOnly(SERVER);
  }

  @Test
  void should_not_try_the_server_for_a_short_sum_on_a_fast_link_even_after_a_pause() {
    List<Side> sides = new ArrayList<>(run(8, 9, 50));
    sides.addAll(run(4, 900, 50));
    sides.addAll(run(40, 9, 50));

    assertThat(sides).containsOnly(CLIENT);
  }

  @Test
  void should_come_back_to_a_client_that_has_become_quick() {
    run(20, 630, 50);
    run(300, 9, 50);

    assertThat(Collections.frequency(run(200, 9, 50), CLIENT)).isGreaterThan(190);
  }

  @Test
  void should_not_judge_the_server_by_answers_that_waited_behind_the_clients() {
    run(8, 64, 45);
    chooser.started(CLIENT);

    assertThat(run(12, 64, 900)).containsOnly(SERVER);
    chooser.ended(CLIENT, now, now);
    assertThat(run(5, 64, 900)).containsExactly(SERVER, SERVER, SERVER, SERVER, CLIENT);
  }

  @Test
  void should_send_one_request_to_a_server_that_has_not_answered_and_none_to_one_that_failed() {
    run(8, 630, 50);

    chooser.started(chooser.choose());
    assertThat(chooser.choose()).isEqualTo(CLIENT);
    chooser.ruleOutServer();
    chooser.ended(SERVER, now, now);

    assertThat(run(200, 630, 50)).containsOnly(CLIENT);
    assertThat(chooser.shouldRestartOnServer(100)).isFalse();
  }

  @Test
  void should_not_take_an_empty_split_as_proof_that_the_functions_work() {
    run(8, 630, 50);
    chooser.started(chooser.choose());
    chooser.measured(SERVER, now, 0, 1);
    chooser.ended(SERVER, now, now);

    assertThat(chooser.choose()).isEqualTo(SERVER);
    chooser.started(SERVER);

    assertThat(chooser.choose()).isEqualTo(CLIENT);
  }

  @Test
  void should_restart_only_a_young_split_after_two_slow_pages() {
    run(1, 157, 50);
    assertThat(chooser.shouldRestartOnServer(100)).isFalse();
    run(1, 157, 50);

    assertThat(chooser.shouldRestartOnServer(100)).isTrue();
    assertThat(chooser.shouldRestartOnServer(50_000)).isFalse();
  }

  private List<Side> run(int splits, int clientMicros, int serverMicros) {
    List<Side> sides = new ArrayList<>();
    while (sides.size() < splits) {
      Side side = chooser.choose();
      chooser.started(side);
      chooser.measured(
          side,
          now,
          SPLIT_NANOS / 1000 / (side == SERVER ? serverMicros : clientMicros),
          SPLIT_NANOS);
      chooser.ended(side, now, now + SPLIT_NANOS);
      now += SPLIT_NANOS;
      sides.add(side);
    }
    return sides;
  }
}
