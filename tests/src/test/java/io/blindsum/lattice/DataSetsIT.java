package io.blindsum.lattice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.ServerFunctions;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.TestData;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every encoder over every scheme, on the papers' data. */
class DataSetsIT {
  /** A row of lattice cells takes 39 KB. */
  private static final int WRITES_IN_FLIGHT = 8;

  private static List<String> covid;
  private static List<String> bitcoin;
  @AutoClose private static BothModes sessions;

  record Pair(String scheme, String encoder) {
    String table() {
      return scheme + "_" + encoder.replace('-', '_');
    }

    String policy() {
      String choice = "scheme = " + scheme + ", encoder = " + encoder;
      return """
          "KS.%s" {
            covid { type = bigint, %s }
            bitcoin { type = decimal, scale = 4, %s }
          }
          """
          .formatted(table(), choice, choice);
    }
  }

  static Stream<Pair> pairs() {
    return Stream.of("symmetria", "paillier", "ckks", "bgv")
        .flatMap(
            scheme ->
                Stream.of("direct", "rache", "incremental-rache", "asenc", "fsenc")
                    .map(encoder -> new Pair(scheme, encoder)));
  }

  @BeforeAll
  static void connect() throws IOException {
    covid = Files.readAllLines(TestData.file("covid19.csv"));
    bitcoin = Files.readAllLines(TestData.file("bitcoin.csv"));
    sessions = new BothModes(pairs().map(Pair::policy).collect(joining()));
    ServerFunctions.install(SharedNode.session(), CqlIdentifier.fromCql(sessions.keyspace));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void should_give_the_exact_sums_in_both_modes(Pair pair) {
    String table = pair.table();
    sessions.server.execute(
        "CREATE TABLE "
            + table
            + " (id int PRIMARY KEY, covid bigint, bitcoin decimal)"
            + " WITH compression = {'enabled': false}");
    try {
      load(table);

      String query = "SELECT sum(covid), count(covid), sum(bitcoin), count(bitcoin) FROM " + table;
      for (Row row : sessions.rows(query)) {
        assertThat(row.getLong(0)).isEqualTo(362_641_575);
        assertThat(row.getLong(1)).isEqualTo(341);
        assertThat(row.getBigDecimal(2)).isEqualTo(new BigDecimal("237218395581.7750"));
        assertThat(row.getLong(3)).isEqualTo(1086);
      }
    } finally {
      sessions.raw("DROP TABLE KS." + table);
    }
  }

  private static void load(String table) {
    PreparedStatement insert =
        sessions.server.prepare("INSERT INTO " + table + " (id, bitcoin, covid) VALUES (?, ?, ?)");
    Queue<CompletableFuture<?>> writes = new ArrayDeque<>();
    for (int id = 0; id < bitcoin.size(); id++) {
      BoundStatement row = insert.bind(id, new BigDecimal(bitcoin.get(id).strip()));
      if (id < covid.size()) {
        row = row.setLong(2, Long.parseLong(covid.get(id).strip()));
      }
      if (writes.size() == WRITES_IN_FLIGHT) {
        writes.remove().join();
      }
      writes.add(sessions.server.executeAsync(row).toCompletableFuture());
    }
    writes.forEach(CompletableFuture::join);
  }
}
