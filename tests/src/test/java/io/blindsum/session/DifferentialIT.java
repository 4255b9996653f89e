package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.testing.SharedNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** Runs the same statements on plain tables and on their encrypted twins, and compares. */
class DifferentialIT {
  private static final int STEPS = Integer.getInteger("blindsum.test.steps", 5200);

  @Test
  void should_answer_as_plain_tables_do() {
    Map<String, Integer> seen = compare(generator -> generator::next);

    assertThat(seen.getOrDefault(TwinComparison.REJECTED, 0)).isLessThan(STEPS / 26);
    assertThat(seen.keySet())
        .contains(
            "conditional, not applied with rows",
            "conditional, applied with rows",
            "conditional batch, not applied with rows",
            "conditional batch, applied with rows",
            "select, applied with rows",
            "equality select, applied with rows",
            "batch, applied");
  }

  @Test
  void should_filter_and_compute_as_the_server_does_on_plain_tables() {
    Map<String, Integer> seen = compare(generator -> generator::nextOnClient);

    assertThat(seen.getOrDefault(TwinComparison.REJECTED, 0)).isLessThan(STEPS / 5);
    assertThat(
            List.of(
                "filter, applied",
                "filter, applied with rows",
                "equality filter, applied with rows",
                "filtered aggregate, applied with rows",
                "expression, applied with rows",
                "expression of aggregates, applied with rows",
                "condition on a part, applied with rows",
                "condition on a part, not applied with rows"))
        .allSatisfy(
            outcome ->
                assertThat(seen.getOrDefault(outcome, 0)).as(outcome).isGreaterThan(STEPS / 100));
  }

  private static Map<String, Integer> compare(
      Function<QueryGenerator, LongFunction<QueryGenerator.Step>> steps) {
    String keyspace = SharedNode.newKeyspace();
    try (Shop shop = new Shop(Twins.policy(), Twins.definitions().toArray(String[]::new));
        CqlSession plain =
            Shop.driver().withConfigLoader(Shop.settings(keyspace).build()).build()) {
      Twins.definitions().forEach(plain::execute);
      awaitIndex(plain);
      awaitIndex(shop.session);

      Random random = new Random(TwinComparison.SEED);
      QueryGenerator generator =
          new QueryGenerator(random, plain.getMetadata().getKeyspace(keyspace).orElseThrow());
      Map<String, Integer> seen =
          TwinComparison.run(plain, shop.session, random, STEPS, steps.apply(generator));

      assertThat(shop.raw("SELECT a_int FROM KS.wide").getColumnDefinitions().get(0).getType())
          .isEqualTo(DataTypes.BLOB);
      return seen;
    } finally {
      SharedNode.session().execute("DROP KEYSPACE " + keyspace);
    }
  }

  private static void awaitIndex(CqlSession session) {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(DriverException.class)
        .until(() -> session.execute("SELECT * FROM lookup WHERE tag = 0").one() == null);
  }
}
