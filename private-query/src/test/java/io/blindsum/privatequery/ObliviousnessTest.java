package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The provider must not be able to tell apart queries that differ only in their constants. */
class ObliviousnessTest {
  private static final String QUERY =
      "SELECT b, sum(i) FROM hidden WHERE w <= %s AND (i = %s OR NOT s IN (%s, %s))"
          + " GROUP BY b ORDER BY b";

  /** What the provider receives in the clear, what it does, and how much it receives and sends. */
  private record View(String clearText, long request, List<String> operations, long response) {}

  private static Judge judge;

  @BeforeAll
  static void serve() throws SQLException {
    judge =
        new Judge(
            "hidden",
            List.of("w int", "i int", "s varchar", "b boolean"),
            List.of(
                new Object[] {-200, 1, "x", true},
                new Object[] {100, 3, "y", false},
                new Object[] {400, null, "z", true},
                new Object[] {null, 3, null, false}));
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PUBLISHED"})
  void should_look_the_same_whatever_the_constants(Route route) throws Exception {
    View usual = view(QUERY.formatted("100", "3", "'x'", "'y'"), route);

    assertThat(usual.operations()).anyMatch(operation -> operation.startsWith("dot"));
    for (String other :
        List.of(
            QUERY.formatted("-99999999999999999999999", "1e30", "'absent'", "'absent'"),
            QUERY.formatted("99999999999999999999999", "2", "'z'", "'a much longer text'"),
            QUERY.formatted("99.5", "NULL", "''", "NULL"))) {
      assertThat(view(other, route)).as(other).isEqualTo(usual);
    }
    assertThat(view("SELECT count(*) FROM hidden WHERE i = 3", route)).isNotEqualTo(usual);
  }

  @Test
  void should_encrypt_the_same_query_differently_each_time() {
    Parties.CLIENT.ask("SELECT count(*) FROM hidden WHERE i = 3", Route.AUTO);
    byte[] first = Parties.REQUESTS.get(ProviderCall.QUERY);
    Parties.CLIENT.ask("SELECT count(*) FROM hidden WHERE i = 3", Route.AUTO);

    assertThat(Arrays.equals(Parties.REQUESTS.get(ProviderCall.QUERY), first)).isFalse();
  }

  /** Replays the request on a pool of one thread, where the operations have one order. */
  private static View view(String sql, Route route) throws Exception {
    Answer answer = judge.check(sql, route);
    byte[] request = Parties.REQUESTS.get(ProviderCall.QUERY);
    Parties.OPERATIONS.clear();
    ForkJoinPool pool =
        new ForkJoinPool(
            1,
            ForkJoinPool.defaultForkJoinWorkerThreadFactory,
            null,
            false,
            1,
            1,
            1,
            saturated -> true,
            1,
            TimeUnit.MINUTES);
    try {
      CompletableFuture<byte[]> done =
          CompletableFuture.supplyAsync(
              () -> Parties.SERVICE.exchange(ProviderCall.QUERY, request), pool);
      done.get();
    } finally {
      pool.shutdown();
    }
    QueryPlan plan =
        RoutePlanner.plan(judge.info(), SqlText.parse(sql).bind(judge.info()).shape(), route);
    int encrypted =
        plan.questionCount() * (Integer.BYTES + plan.parameters().ciphertextBytes(plan.level()));
    return new View(
        HexFormat.of().formatHex(request, 0, request.length - encrypted - Integer.BYTES),
        request.length,
        List.copyOf(Parties.OPERATIONS),
        answer.responseBytes());
  }
}
