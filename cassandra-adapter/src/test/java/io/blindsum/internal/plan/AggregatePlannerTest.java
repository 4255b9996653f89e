package io.blindsum.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregatePlannerTest {
  private static final Catalog CATALOG =
      new Catalog(
          Policy.parse(
              """
              blindsum.tables."shop.orders" {
                n { type = int }, big { type = bigint }, pin { type = int, scheme = none }
                email { type = text, equality = true }
              }
              """),
          new FakeSchema()
              .table(
                  "orders",
                  "k int partition",
                  "n blob",
                  "big blob",
                  "pin blob",
                  "email blob",
                  "plain int"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sum(n)                     | SELECT count(*), count(n), shop.blindsum_add_v1(n) FROM
          sum(cast(n AS varint))     | on the server
          avg(cast(n AS double))     | on the server
          count(pin)                 | on the server, with no function
          avg(cast(big AS double))   | on the client, because the server cannot apply
          sum(cast(n AS smallint))   | on the client, because the server cannot apply
          sum(n * plain)             | on the client, because the server cannot apply
          max(n)                     | on the client, because the server cannot compare
          sum(pin)                   | on the client, because the column is sealed only
          sum(n), min(n)             | on the client, because min(shop.orders.n) needs
          """)
  void should_say_where_each_aggregate_runs(String selectors, String place) {
    Plan plan = plan("SELECT " + selectors + " FROM orders");

    assertThat(Explanation.of(plan, Aggregation.AUTO)).contains(place);
  }

  @Test
  void should_refuse_to_explain_what_the_mode_cannot_run() {
    Plan plan = plan("SELECT max(n) FROM orders");

    assertThatThrownBy(() -> Explanation.of(plan, Aggregation.SERVER))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("cannot compare cells");
  }

  @Test
  void should_keep_every_constant_and_marker_beside_a_secret_out_of_what_is_sent() {
    Plan.Rewritten plan =
        plan(
            "SELECT sum(plain * 4141 * n) - (int) ?, max(n + (int) 4242), 4343 * count(*)"
                + " FROM orders WHERE email = 'ann@example.org' AND plain > ? ALLOW FILTERING");

    assertThat(plan.rewrite().template().text() + Explanation.of(plan, Aggregation.AUTO))
        .doesNotContain("4141", "4242", "4343", "ann@");
    assertThat(plan.rewrite().template().parameters())
        .filteredOn(Parameter.Passed.class::isInstance)
        .extracting(passed -> ((Parameter.Passed) passed).marker().index())
        .containsExactly(1);
  }

  @Test
  void should_leave_aggregates_of_plain_columns_to_the_server_but_split_counts() {
    assertThat(plan("SELECT avg(plain), max(writetime(n)) FROM orders"))
        .isInstanceOf(Plan.Read.class);
    assertThat(plan("SELECT count(*) FROM orders")).isInstanceOf(Plan.Aggregate.class);
  }

  private static Plan.Rewritten plan(String cql) {
    return (Plan.Rewritten) FakeSession.plan(cql, FakeSchema.SHOP, CATALOG);
  }
}
