package io.blindsum.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the same statements on plain tables and on their encrypted twins, and compares. */
class DifferentialIT {
  private static final int STEPS = Integer.getInteger("blindsum.test.steps", 5200);

  /** Where the encrypted twin's statements go. */
  enum Front {
    SESSION,
    PROXY
  }

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void should_answer_as_plain_tables_do(Front front) throws Exception {
    Map<String, Integer> seen = compare(front, generator -> generator::next);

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

  @ParameterizedTest
  @EnumSource
  void should_filter_and_compute_as_the_server_does_on_plain_tables(Front front) throws Exception {
    Map<String, Integer> seen = compare(front, generator -> generator::nextOnClient);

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

  private Map<String, Integer> compare(
      Front front, Function<QueryGenerator, LongFunction<QueryGenerator.Step>> steps)
      throws Exception {
    String keyspace = SharedNode.newKeyspace();
    try (CqlSession plain =
        Shop.driver().withConfigLoader(Shop.settings(keyspace).build()).build()) {
      Twins.definitions().forEach(plain::execute);
      awaitIndex(plain);
      Random random = new Random(TwinComparison.SEED);
      QueryGenerator generator =
          new QueryGenerator(random, plain.getMetadata().getKeyspace(keyspace).orElseThrow());
      Function<CqlSession, Map<String, Integer>> comparison =
          encrypted -> {
            Twins.definitions().forEach(encrypted::execute);
            awaitIndex(encrypted);
            Map<String, Integer> seen =
                TwinComparison.run(plain, encrypted, random, STEPS, steps.apply(generator));
            String stored = "SELECT a_int FROM " + encrypted.getKeyspace().orElseThrow() + ".wide";
            assertThat(plain.execute(stored).getColumnDefinitions().get(0).getType())
                .isEqualTo(DataTypes.BLOB);
            return seen;
          };
      if (front == Front.PROXY) {
        return throughProxy(plain, comparison);
      }
      try (Shop shop = new Shop(Twins.policy())) {
        return comparison.apply(shop.session);
      }
    } finally {
      SharedNode.session().execute("DROP KEYSPACE " + keyspace);
    }
  }

  /**
   * Also searches all that passed between the proxy and the node for the values that the twin
   * holds.
   */
  private Map<String, Integer> throughProxy(
      CqlSession twin, Function<CqlSession, Map<String, Integer>> comparison) throws Exception {
    String keyspace = SharedNode.newKeyspace();
    Workspace workspace = Workspace.create(directory);
    workspace.configure("blindsum {\n" + Twins.policy().replace("KS", keyspace) + "}");
    try (Recorder wire = new Recorder();
        RunningProxy proxy = RunningProxy.start(workspace, wire.address());
        CqlSession session =
            proxy
                .driver()
                .withConfigLoader(
                    Shop.settings(keyspace)
                        .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, "lz4")
                        .build())
                .build()) {
      Map<String, Integer> seen = comparison.apply(session);
      String traffic = wire.traffic();
      List<UUID> secrets =
          Stream.of("wide", "guarded")
              .flatMap(
                  table -> twin.execute("SELECT a_uuid, a_timeuuid FROM " + table).all().stream())
              .flatMap(row -> Stream.of(row.getUuid(0), row.getUuid(1)))
              .filter(Objects::nonNull)
              .toList();
      assertThat(traffic.contains("plain_text")).isTrue();
      assertThat(secrets)
          .hasSizeGreaterThan(5)
          .noneMatch(
              secret ->
                  traffic.contains(secret.toString())
                      || traffic.contains(
                          ISO_8859_1
                              .decode(TypeCodecs.UUID.encode(secret, ProtocolVersion.V4))
                              .toString()));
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
