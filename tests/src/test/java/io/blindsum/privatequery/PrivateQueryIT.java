package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code serve} runs in a process of its own, on a real node, behind TLS and a token. */
class PrivateQueryIT {
  @TempDir private static Path directory;

  private static String keyspace;
  private static Process provider;
  private static String url;

  @BeforeAll
  static void serve() throws Exception {
    keyspace = SharedNode.newKeyspace();
    for (String table : List.of("sales", "moving")) {
      execute(
          "CREATE TABLE %s."
              + table
              + " (id int PRIMARY KEY, shop text, sold date, price decimal, paid boolean, weight double)");
    }
    String insert = "INSERT INTO %s.sales (id, shop, sold, price, paid) VALUES ";
    execute(insert + "(1, 'north, upper', '2024-01-05', 10.5, true)");
    execute(insert + "(2, 'north, upper', '2024-02-05', -0.25, true)");
    execute(insert + "(3, 'south', '2024-03-05', null, true)");
    execute(insert + "(4, 'south', '2023-12-31', 99, true)");
    execute(insert + "(5, null, '2024-04-05', 7, null)");

    Files.writeString(file("token"), "a-token-for-the-tests\n");
    Files.writeString(file("password"), "keystore-password\n");
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=provider", "-ext", "san=ip:127.0.0.1");
    keytool("-exportcert", "-rfc", "-file", file("provider.pem").toString());
    provider =
        Commands.process(
                List.of(),
                "serve",
                "--table=" + keyspace + ".sales," + keyspace + ".moving",
                "--contact=" + SharedNode.contact(),
                "--port=0",
                "--refresh=1",
                "--time-limit=3600",
                "--memory-limit=100",
                "--token-file=" + file("token"),
                "--tls-keystore=" + file("provider.p12"),
                "--tls-password-file=" + file("password"))
            .directory(directory.toFile())
            .redirectOutput(file("out").toFile())
            .redirectError(file("err").toFile())
            .start();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> Files.readString(file("out")).endsWith("\n") || !provider.isAlive());
    assertThat(file("out"))
        .content()
        .as(Files.readString(file("err")))
        .contains("https://127.0.0.1:");
    url = Files.readString(file("out")).replace("Serving on", "").strip();
  }

  @AfterAll
  static void stop() throws InterruptedException {
    if (provider != null) {
      provider.destroyForcibly().waitFor();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "published"})
  void should_answer_by_each_route(String route) {
    String sql =
        "SELECT shop, count(*), sum(price) AS total FROM %s.sales"
            + " WHERE sold >= DATE '2024-01-01' AND NOT paid = false GROUP BY shop";

    assertThat(ask(sql, "--format=csv", "--route=" + route).succeeded().lines())
        .containsExactly("shop,count(*),total", "\"north, upper\",2,10.25", "south,1,");
  }

  @Test
  void should_print_tables_and_json() {
    String sql = "SELECT sold, avg(price) AS mean FROM sales WHERE id IN (2, 3) GROUP BY sold";

    assertThat(ask(sql, "--format=json").succeeded().lines())
        .containsExactly(
            "{\"sold\":\"2024-02-05\",\"mean\":-0.250000000000}",
            "{\"sold\":\"2024-03-05\",\"mean\":null}");
    assertThat(ask(sql).succeeded().out()).contains("2024-02-05 | -0.25", "(2 rows)");
    assertThat(ask(sql, "--explain").succeeded().out()).contains("(id = ? OR id = ?)");
  }

  @Test
  void should_give_the_estimate_apart_from_the_answer() {
    String sql = "SELECT count(*) FROM sales WHERE id > 2";
    String estimate = ask(sql, "--estimate").succeeded().out().strip();
    Outcome outcome = ask(sql, "--format=csv").succeeded();

    assertThat(estimate).matches("[\\d.]+ s and \\d+ MB");
    assertThat(outcome.err()).startsWith("The provider estimates " + estimate + ".");
    assertThat(outcome.lines()).containsExactly("count(*)", "3");
  }

  @Test
  void should_refuse_a_query_past_the_limit_that_serve_was_given() {
    String sql = "SELECT count(*) FROM sales WHERE price IN (%s0)".formatted("1, ".repeat(31));

    assertThat(ask(sql, "--route=published").failure())
        .contains("would take about", "limit is 100 MB", "--memory-limit");
  }

  @Test
  void should_follow_a_table_that_changes() {
    String sql = "SELECT count(*) FROM %s.moving WHERE price > 1";
    assertThat(ask(sql, "--format=csv").succeeded().lines()).endsWith("0");

    execute("INSERT INTO %s.moving (id, price) VALUES (1, 1.5)");

    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> ask(sql, "--format=csv").succeeded().lines().contains("1"));
  }

  @Test
  void should_keep_the_keys_where_only_their_owner_reads_them() throws IOException {
    ask("SELECT count(*) FROM sales").succeeded();

    try (Stream<Path> files = Files.walk(file("state"))) {
      assertThat(files.filter(Files::isRegularFile).toList())
          .isNotEmpty()
          .allSatisfy(
              kept ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(kept)))
                      .isEqualTo("rw-------"));
    }
  }

  @Test
  void should_say_what_is_wrong() {
    String sql = "SELECT count(*) FROM sales";
    String trust = "--trust=" + file("provider.pem");

    assertThat(ask("SELECT sum(weight) FROM sales").failure()).contains("its type is double");
    assertThat(Commands.run("ask", sql, "--provider=" + url, "--no-state", trust).failure())
        .contains("401");
    assertThat(Commands.run("ask", sql, "--provider=" + url, "--no-state").failure())
        .contains(url, "failed");
    assertThat(
            Commands.run(
                    "serve",
                    "--table=" + keyspace + ".missing",
                    "--port=0",
                    "--contact=" + SharedNode.contact())
                .failure())
        .contains("missing");
  }

  private static Outcome ask(String sql, String... options) {
    List<String> arguments = new ArrayList<>(List.of("ask", sql.replace("%s", keyspace)));
    arguments.addAll(List.of("--provider=" + url, "--state=" + file("state")));
    arguments.addAll(List.of("--trust=" + file("provider.pem"), "--token-file=" + file("token")));
    arguments.addAll(List.of(options));
    return Commands.run(arguments.toArray(String[]::new));
  }

  private static void keytool(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", file("provider.p12").toString()));
    command.addAll(List.of("-storepass:file", file("password").toString()));
    Commands.finish(new ProcessBuilder(command)).succeeded();
  }

  private static void execute(String cql) {
    SharedNode.session().execute(cql.replace("%s", keyspace));
  }

  private static Path file(String name) {
    return directory.resolve(name);
  }
}
