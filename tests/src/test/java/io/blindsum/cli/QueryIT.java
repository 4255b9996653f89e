package io.blindsum.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has partitions of its own in one table. */
class QueryIT {
  private static String keyspace;
  private static Workspace workspace;

  @BeforeAll
  static void createTable(@TempDir Path directory) {
    keyspace = SharedNode.newKeyspace();
    workspace = Workspace.create(directory);
    workspace.configure(
        "blindsum.tables.\"%s.pay\" { salary { type = bigint }, note { type = text } }"
            .formatted(keyspace));
    workspace.query(
        cql("CREATE TABLE PAY (k int, c int, salary bigint, note text, PRIMARY KEY (k, c))"));
  }

  @Test
  void should_print_each_format() {
    workspace.query(
        cql(
            """
            BEGIN BATCH -- it's one statement;
              INSERT INTO PAY (k, c, salary, note) VALUES (1, 1, 7685212333, '=a;"é"');
              INSERT INTO PAY (k, c, note) VALUES (1, 2, '');
            APPLY BATCH;
            """));
    String select = cql("SELECT salary, note FROM PAY WHERE k = 1");

    assertThat(workspace.query(select))
        .containsExactly("salary,note", "7685212333,\"'=a;\"\"é\"\"\"", ",\"\"");
    assertThat(workspace.run("query", select, "--format=csv", "--no-escape-formulas").lines())
        .contains("7685212333,\"=a;\"\"é\"\"\"");
    assertThat(workspace.run("query", select, "--format=json").lines())
        .containsExactly(
            "{\"salary\":7685212333,\"note\":\"=a;\\\"é\\\"\"}", "{\"salary\":null,\"note\":\"\"}");
    assertThat(workspace.run("query", select).lines())
        .containsExactly(
            "    salary | note",
            "-----------+-------",
            "7685212333 | =a;\"é\"",
            "      null | ",
            "(2 rows)");
  }

  @Test
  void should_read_in_a_new_process_what_another_wrote() throws Exception {
    workspace.query(cql("INSERT INTO PAY (k, c, salary) VALUES (2, 1, 1000)"));

    String[] read =
        workspace.arguments("query", cql("SELECT salary FROM PAY WHERE k = 2"), "--format=csv");
    Outcome outcome = Commands.finish(Commands.process(List.of(), read)).succeeded();

    assertThat(outcome.lines()).containsExactly("salary", "1000");
    assertThat(outcome.err()).doesNotContain("INFO", "datastax");
  }

  @Test
  void should_store_different_cells_when_two_clients_write_one_value() {
    workspace.query(cql("INSERT INTO PAY (k, c, salary) VALUES (3, 1, 5)"));
    workspace.query(cql("INSERT INTO PAY (k, c, salary) VALUES (3, 2, 5)"));

    List<String> stored = workspace.query(cql("SELECT salary FROM PAY WHERE k = 3"), "--raw");

    assertThat(stored.subList(1, 3))
        .doesNotHaveDuplicates()
        .allMatch(cell -> cell.startsWith("0x"));
  }

  @Test
  void should_run_a_script_from_standard_input() {
    String script =
        """
        USE %s;
        INSERT INTO pay (k, c, salary) VALUES (4, 1, -99);
        INSERT INTO pay (k, c, salary) VALUES (4, 2, 9);
        SELECT sum(salary) AS total FROM pay WHERE k = 4
        """
            .formatted(keyspace);

    Outcome outcome =
        Commands.runWithInput(script.getBytes(UTF_8), workspace.arguments("query", "--format=csv"));

    assertThat(outcome.succeeded().lines()).containsExactly("total", "-90");
  }

  @Test
  void should_refuse_a_script_that_is_not_utf_8() {
    byte[] latin1 = {'\'', (byte) 0xe9, '\''};

    assertThat(Commands.runWithInput(latin1, workspace.arguments("query")).failure())
        .contains("UTF-8");
  }

  @Test
  void should_stop_at_the_first_statement_that_fails_and_say_which() {
    String script =
        """
        INSERT INTO PAY (k, c) VALUES (5, 1);
        SELECT * FROM PAY WHERE salary = 9123456789012;
        INSERT INTO PAY (k, c) VALUES (5, 2)
        """;

    assertThat(workspace.run("query", cql(script)).failure())
        .contains("Statement 2 of 3", "salary")
        .doesNotContain("9123456789012");
    assertThat(workspace.query(cql("SELECT c FROM PAY WHERE k = 5"))).containsExactly("c", "1");
  }

  @Test
  void should_explain_a_write_without_running_it_or_showing_its_values() {
    Outcome outcome =
        workspace.run(
            "explain", cql("INSERT INTO PAY (k, c, salary) VALUES (6, 1, 7654321098765)"));

    assertThat(outcome.succeeded().out()).contains("INSERT INTO").doesNotContain("7654321098765");
    assertThat(workspace.query(cql("SELECT c FROM PAY WHERE k = 6"))).containsExactly("c");
  }

  @Test
  void should_print_install_statements_that_make_server_mode_work() {
    workspace.query(cql("INSERT INTO PAY (k, c, salary) VALUES (7, 1, -123)"));
    String sum = cql("SELECT sum(salary) FROM PAY WHERE k = 7");
    String script = Commands.run("install", "--keyspace", keyspace, "--print").succeeded().out();
    assertThat(workspace.run("query", sum, "--aggregation=server").failure()).contains("install");

    workspace.query(script, "--raw");

    assertThat(workspace.query(sum, "--aggregation=server")).endsWith("-123");
  }

  private static String cql(String text) {
    return text.replace("PAY", keyspace + ".pay");
  }
}
