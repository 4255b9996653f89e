package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.SharedNode;
import io.blindsum.testing.TestData;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads public data encrypted, and has the server add it up. */
class MainJobIT {
  private final String keyspace = SharedNode.newKeyspaceName();
  private final String table = keyspace + ".data";
  private Workspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path directory) {
    workspace = Workspace.create(directory);
  }

  @ParameterizedTest
  @CsvSource({"symmetria, direct,", "paillier, rache, '--encrypt=deathincrease,totaltestresults'"})
  void should_sum_the_national_history(String scheme, String encoder, String columns) {
    String file = TestData.file("national-history.csv").toString();
    String[] load = {
      "load", file, "--table=" + table, "--key=date", "--scheme=" + scheme, "--encoder=" + encoder
    };
    workspace
        .run(Stream.concat(Stream.of(load), Stream.ofNullable(columns)).toArray(String[]::new))
        .succeeded();
    workspace.run("install", "--keyspace", keyspace).succeeded();

    String sums = "SELECT sum(deathincrease), sum(totaltestresults), count(*) FROM " + table;
    assertThat(workspace.query(sums, "--aggregation=server")).endsWith("515148,45081188818,420");
    assertThat(workspace.query(sums, "--aggregation=client")).endsWith("515148,45081188818,420");
    List<String> stored = workspace.query("SELECT deathincrease FROM " + table, "--raw");
    assertThat(stored.subList(1, stored.size()))
        .hasSize(420)
        .doesNotHaveDuplicates()
        .allMatch(cell -> cell.matches("0x[0-9a-f]{100,}"));
  }

  @Test
  void should_sum_a_genome_column_that_has_no_header_and_no_key() {
    String file = TestData.file("hg38.csv").toString();
    workspace.run("load", file, "--table", table, "--columns", "v").succeeded();
    workspace.run("install", "--keyspace", keyspace).succeeded();

    assertThat(workspace.query("SELECT sum(v), count(v) FROM " + table, "--aggregation=server"))
        .endsWith("375765,34424");
  }
}
