package io.blindsum.privatequery;

import static io.blindsum.privatequery.BackgroundQuery.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Five filters on wide columns of 8,000 rows, which take minutes. */
class LongQueryTest {
  private static final String FIVE_FILTERS =
      "SELECT count(*) FROM wide WHERE a > 7777 AND b > 7777 AND c > 7777 AND d > 7777 AND e > 7777";

  /** Each range takes eleven mappings, and each of those 255 rotations. */
  private static final int ROTATIONS = 5 * 11 * 255;

  private static final PublicTable TABLE = table();

  private final AtomicInteger rotations = new AtomicInteger();

  @Test
  void should_estimate_first_answer_others_and_stop_when_the_analyst_leaves() {
    try (Provider provider =
            Provider.builder()
                .withTable(TABLE)
                .withTimeLimit(Duration.ofDays(1))
                .withObserver(this::countRotation)
                .start();
        Analyst other = Analyst.builder(provider.uri()).build()) {
      QueryEstimate estimate = other.estimate(FIVE_FILTERS, Route.AUTO);
      assertThat(rotations).hasValue(0);
      assertThat(estimate.memoryBytes()).isGreaterThan(70_000_000);

      BackgroundQuery query;
      try (Analyst leaving = Analyst.builder(provider.uri()).build()) {
        query = new BackgroundQuery(leaving, FIVE_FILTERS);
        query.awaitReport(report -> report.percentDone() > 0);
        assertThat(query.reports.get(0)).isEqualTo(new QueryProgress(estimate, 0, 0));

        assertThat(other.ask("SELECT count(*) FROM wide WHERE a >= 0").rows())
            .containsExactly(List.of(8000L));
        assertThat(query.isDone()).isFalse();
      }

      assertThat(query.failure()).hasMessageContaining("analyst was closed");
      AtomicInteger seen = new AtomicInteger(-1);
      await()
          .atMost(PATIENCE)
          .during(Duration.ofSeconds(1))
          .until(() -> seen.getAndSet(rotations.get()) == rotations.get());
      assertThat(rotations.get()).isBetween(1, ROTATIONS / 2);
    }
  }

  @Test
  void should_refuse_it_past_the_limits_before_any_key_or_ciphertext_is_sent() {
    List<ProviderCall> calls = new ArrayList<>();
    ProviderLimits limits = new ProviderLimits(Duration.ofSeconds(1), 64 << 20, 1, 512 << 20, 2);
    try (QueryService service = new QueryService(limits, this::countRotation);
        QueryClient client =
            new QueryClient(
                (call, request, progress) -> {
                  calls.add(call);
                  return service.exchange(call, request, progress);
                },
                AnalystStore.NONE)) {
      service.publish(TABLE.data());

      assertThatThrownBy(() -> client.ask(FIVE_FILTERS, Route.AUTO))
          .hasMessageFindingMatch("would take about [\\d,.]+ s and \\d+ MB")
          .hasMessageContainingAll(
              "limit is 1.00 s and 64 MB", "fewer comparisons", "--time-limit and --memory-limit")
          .hasMessageNotContaining("7777");
    }
    assertThat(calls).containsExactly(ProviderCall.METADATA, ProviderCall.ESTIMATE);
    assertThat(rotations).hasValue(0);
  }

  @Test
  void should_take_fewer_threads_rather_than_pass_the_memory_limit() {
    QueryEstimate roomy = estimateOnManyCores(1L << 40);
    QueryEstimate cramped = estimateOnManyCores(512 << 20);

    assertThat(roomy.memoryBytes()).isGreaterThan(512 << 20);
    assertThat(cramped.memoryBytes()).isLessThanOrEqualTo(512 << 20);
    assertThat(cramped.time()).isGreaterThan(roomy.time());
  }

  private QueryEstimate estimateOnManyCores(long memoryLimit) {
    ProviderLimits limits = new ProviderLimits(Duration.ofDays(1), memoryLimit, 1, 512 << 20, 64);
    try (QueryService service = new QueryService(limits, this::countRotation);
        QueryClient client = new QueryClient(service, AnalystStore.NONE)) {
      service.publish(TABLE.data());
      return client.estimate(FIVE_FILTERS, Route.AUTO);
    }
  }

  private void countRotation(String operation) {
    if (operation.startsWith("rotate")) {
      rotations.incrementAndGet();
    }
  }

  private static PublicTable table() {
    PublicTable.Builder table = PublicTable.builder("wide");
    List.of("a", "b", "c", "d", "e").forEach(table::addNumberColumn);
    Random random = new Random(1);
    for (int row = 0; row < 8000; row++) {
      table.addRow(random.longs(5, 0, 1L << 48).boxed().toArray());
    }
    return table.build();
  }
}
