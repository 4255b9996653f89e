package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file with two readings changes nothing until an option settles it. */
class DoubtfulFilesIT {
  private static Tables tables;

  @BeforeAll
  static void createWorkspace(@TempDir Path folder) {
    tables = new Tables(folder);
  }

  static Stream<Arguments> doubts() {
    return Stream.of(
        Arguments.of("Ines,4100\nOmar,3900\n", "line 1", "--columns=who,pay", "8000"),
        Arguments.of(
            "who\tpay\nInes\t4.100\nOmar\t900\n", "line 2", "--decimal-mark=comma", "5000"),
        Arguments.of("who,pay\nInes,41\nOmar,39\n,80\n", "line 4", "--skip-totals", "80"),
        Arguments.of("who,pay\nInes,41\nOmar,39\nInes,43\n", "line 4", "--later-wins", "82"),
        Arguments.of(
            "who,pay\n\"I \\\"N\\\"\",41\nOmar,39\n", "line 2", "--dialect=backslash", "80"),
        Arguments.of(
            "Account,55501234\nOwner,Ines\n\nwho,pay\nInes,41\nOmar,39\n",
            "line 4",
            "--skip-lines=3",
            "80"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void should_create_nothing_until_an_option_settles_the_doubt(
      String file, String line, String option, String sum) throws IOException {
    String keyspace = SharedNode.newKeyspaceName();
    String table = keyspace + ".pay";
    String config = Files.readString(tables.workspace.config());

    assertThat(tables.load(file, table, "--key=who").failure())
        .contains(line, option.replaceAll("=.*", ""))
        .doesNotContain("Ines", "Omar", "55501234");
    assertThat(tables.workspace.config()).hasContent(config);
    assertThat(SharedNode.session().refreshSchema().getKeyspace(keyspace)).isEmpty();

    tables.load(file, table, "--key=who", option);
    assertThat(tables.workspace.query("SELECT sum(pay) AS s FROM " + table))
        .containsExactly("s", sum);
  }

  @Test
  void should_encrypt_just_the_column_that_is_named() {
    String table = tables.newName();

    tables
        .load("id,Fee (£),Fee (¥)\n1,10,2000\n", table, "--key=id", "--encrypt=Fee (¥)")
        .succeeded();

    Row stored = SharedNode.session().execute("SELECT fee, fee_2 FROM " + table).one();
    assertThat(stored.getLong(0)).isEqualTo(10);
    assertThat(stored.getType(1)).isEqualTo(DataTypes.BLOB);
  }

  @Test
  void should_stop_if_rows_of_a_partition_differ_in_a_static_column() {
    String table = tables.newName();
    SharedNode.session()
        .execute("CREATE TABLE " + table + " (p int, c int, s blob static, PRIMARY KEY (p, c))");
    tables.workspace.configure("blindsum.tables.\"" + table + "\".s { type = int }");
    String file = "p,c,s\n1,1,70\n1,2,70\n1,9,80\n";

    assertThat(tables.load(file, table).failure()).contains("line 4", "line 2", "--later-wins");
    assertThat(SharedNode.session().execute("SELECT * FROM " + table)).isEmpty();

    tables.load(file, table, "--later-wins").succeeded();
    assertThat(tables.export(table)).containsExactly("p,c,s", "1,1,80", "1,2,80", "1,9,80");
  }

  @Test
  void should_keep_formulas_as_text_in_results_and_rejects() throws IOException {
    String table = tables.newName();
    String file = "id,note,pay\n1,=1+1,-5\n2,@A1,-x\n";

    assertThat(tables.load(file, table, "--key=id", "--type=pay=int").status()).isEqualTo(3);

    String select = "SELECT note AS \"+n\", pay FROM " + table;
    assertThat(tables.workspace.query(select)).containsExactly("\"'+n\",pay", "\"'=1+1\",-5");
    assertThat(tables.workspace.query(select, "--no-escape-formulas"))
        .containsExactly("+n,pay", "=1+1,-5");
    assertThat(
            Files.readAllLines(tables.workspace.config().resolveSibling(table + ".rejects.csv"))
                .get(1))
        .endsWith(",2,\"'@A1\",\"'-x\"");
  }
}
