package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The provider must not be able to tell apart queries that differ only in their constants. */
class ObliviousnessTest {
  private static final String QUERY =
      "SELECT b, sum(i) FROM hidden WHERE w <= %s AND (i = %s OR NOT s IN (%s, %s))"
          + " GROUP BY b ORDER BY b";

  /** What the provider receives in the clear, expects and does, and the lengths of the messages. */
  private record View(
      String clearText,
      long request,
      QueryEstimate estimate,
      List<String> operations,
      long response) {}

  private static final List<String> OPERATIONS = Collections.synchronizedList(new ArrayList<>());
  private static final Map<ProviderCall, byte[]> REQUESTS = new EnumMap<>(ProviderCall.class);

  /** On one thread the operations have one order. */
  private static final QueryService SERIAL =
      new QueryService(
          new ProviderLimits(Duration.ofHours(1), 1 << 30, 1, 512 << 20, 1), OPERATIONS::add);

  private static final QueryClient CLIENT =
      new QueryClient(
          (call, request, progress) -> {
            REQUESTS.put(call, request);
            return SERIAL.exchange(call, request, progress);
          },
          AnalystStore.NONE);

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
    SERIAL.publish(judge.table());
  }

  @AfterAll
  static void stop() {
    CLIENT.close();
    SERIAL.close();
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

  private static View view(String sql, Route route) throws Exception {
    OPERATIONS.clear();
    List<QueryProgress> reports = new ArrayList<>();
    Answer answer = CLIENT.ask(sql, route, reports::add);
    assertThat(answer.rows()).isEqualTo(judge.check(sql, route).rows());
    byte[] request = REQUESTS.get(ProviderCall.QUERY);
    QueryPlan plan =
        RoutePlanner.plan(judge.info(), SqlText.parse(sql).bind(judge.info()).shape(), route);
    int encrypted =
        plan.questionCount() * (Integer.BYTES + plan.parameters().ciphertextBytes(plan.level()));
    return new View(
        HexFormat.of().formatHex(request, 0, request.length - encrypted - Integer.BYTES),
        request.length,
        reports.get(0).estimate(),
        List.copyOf(OPERATIONS),
        answer.responseBytes());
  }
}
