package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads what the real {@code cqlsh COPY TO} writes. */
class CqlshIT {
  /** Each column's type, then its values, one for each row. */
  private static final List<List<String>> COLUMNS =
      List.of(
          List.of("ascii", "'a\\b \"c\"'", "'NULL'"),
          List.of(
              "text",
              "'say \"hi\", then\ngo\tC:\\temp\\new'",
              "'Łódź 😀 it''s'",
              "' =1+1\\'",
              "'\\N'",
              "'Total'",
              "'\r\u0001'"),
          List.of("tinyint", "-128", "127"),
          List.of("smallint", "-32768"),
          List.of("int", "-2147483648", "1234"),
          List.of("bigint", "-9223372036854775808", "1615075200000"),
          List.of("varint", "-123456789012345678901234567890"),
          List.of("decimal", "1.234", "-0.50", "1E+3", "1E-20"),
          List.of("float", "1.5", "NaN", "-Infinity"),
          List.of("double", "-1234.125", "Infinity", "1e300"),
          List.of("boolean", "true", "false"),
          List.of("blob", "0xcafe00", "0x"),
          List.of("date", "'2021-03-04'", "'1969-12-31'", "'0999-01-02'"),
          List.of("time", "'01:02:03.000000004'", "'23:59:59'"),
          List.of("timestamp", "'2021-03-04 05:06:07.089+0000'", "-1", "253402300800000"),
          List.of("duration", "1y2mo3d4h5m6s7ms8us9ns", "-2d"),
          List.of("inet", "'127.0.0.1'", "'::1'"),
          List.of("uuid", "123e4567-e89b-42d3-a456-426614174000"),
          List.of("timeuuid", "50554d6e-29bb-11e5-b345-feff819cdc9f"),
          List.of("list<text>", "['b', 'it''s', 'a,\"b\"', 'C:\\new', '', 'x\ny']"),
          List.of("set<int>", "{3, -1, 2}"),
          List.of("map<text, decimal>", "{'a: b': 1.50, 'Å': -2}"),
          List.of("map<time, timestamp>", "{'09:30:00': '2021-03-04 05:06:07+0000'}"),
          List.of("list<date>", "['2021-03-04', '2020-01-02']"),
          List.of("list<blob>", "[0x00ff, 0x01]"),
          List.of("map<int, frozen<set<inet>>>", "{1: {'::1', '127.0.0.1'}}"),
          List.of("tuple<int, text, boolean>", "(1, 'a)', true)", "(null, 'b', false)"),
          List.of("frozen<place>", "{\"Town\": 'Ås', zip: 1430}", "{zip: 1}"),
          List.of("list<frozen<place>>", "[{\"Town\": '{x}', zip: -1}]"),
          List.of("vector<float, 2>", "[0.5, -2]"));

  private static final int ROWS = 7;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void should_load_every_type_with_the_same_values(boolean encrypted, @TempDir Path folder)
      throws Exception {
    Tables tables = new Tables(folder);
    CqlSession plain = SharedNode.session();
    String source = tables.newName();
    String target = tables.newName();
    plain.execute("CREATE TYPE " + tables.keyspace + ".place (\"Town\" text, zip int)");
    plain.execute(create(source, false));
    plain.execute(create(target, encrypted));
    tables.workspace.configure(policy(target, encrypted));
    for (int row = 0; row < ROWS; row++) {
      plain.execute(insert(source, row));
    }
    Path file = copyTo(source, folder, "WITH HEADER = true");

    assertThat(tables.workspace.run("load", file.toString(), "--table", target).failure())
        .contains("--dialect cqlsh");
    assertThat(plain.execute("SELECT id FROM " + target)).isEmpty();
    tables.workspace.run("load", file.toString(), "--table", target, "--dialect=cqlsh").succeeded();

    try (CqlSession session =
        EncryptedSession.wrap(SharedNode.newSession(), tables.workspace.config())) {
      for (int column = 0; column < COLUMNS.size(); column++) {
        assertThat(values(session, target, column))
            .as(COLUMNS.get(column).get(0))
            .hasSize(ROWS)
            .isEqualTo(values(plain, source, column));
      }
    }
  }

  @Test
  void should_load_counters_from_a_file_without_a_header(@TempDir Path folder) throws Exception {
    Tables tables = new Tables(folder);
    String source = tables.newName();
    String target = tables.newName();
    SharedNode.session()
        .execute("CREATE TABLE " + source + " (page text PRIMARY KEY, hits counter)");
    SharedNode.session().execute("UPDATE " + source + " SET hits = hits + 1200 WHERE page = 'a'");
    SharedNode.session().execute("UPDATE " + source + " SET hits = hits - 7 WHERE page = 'b'");
    String text = Files.readString(copyTo(source, folder, ""));

    assertThat(tables.load(text, target, "--dialect=cqlsh").failure())
        .contains("line 1", "--columns");
    tables.load(text, target, "--dialect=cqlsh", "--columns=page,hits", "--key=page").succeeded();

    assertThat(tables.export(target)).containsExactlyInAnyOrder("page,hits", "a,1200", "b,-7");
  }

  private static String create(String table, boolean encrypted) {
    return IntStream.range(0, COLUMNS.size())
        .mapToObj(i -> "c" + i + " " + (encrypted ? "blob" : COLUMNS.get(i).get(0)))
        .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (id int PRIMARY KEY, ", ")"));
  }

  private static String policy(String table, boolean encrypted) {
    if (!encrypted) {
      return "blindsum.plain-tables = [\"" + table + "\"]";
    }
    return IntStream.range(0, COLUMNS.size())
        .mapToObj(i -> "c%d { type = \"%s\", scheme = none }".formatted(i, COLUMNS.get(i).get(0)))
        .collect(Collectors.joining("\n", "blindsum.tables.\"" + table + "\" {\n", "\n}"));
  }

  private static String insert(String table, int row) {
    StringBuilder names = new StringBuilder("id");
    StringBuilder values = new StringBuilder().append(row);
    for (int i = 0; i < COLUMNS.size(); i++) {
      if (row + 1 < COLUMNS.get(i).size()) {
        names.append(", c").append(i);
        values.append(", ").append(COLUMNS.get(i).get(row + 1));
      }
    }
    return "INSERT INTO %s (%s) VALUES (%s)".formatted(table, names, values);
  }

  private static List<String> values(CqlSession session, String table, int column) {
    return session
        .execute("SELECT c" + column + " FROM " + table)
        .map(row -> row.codecRegistry().codecFor(row.getType(0)).format(row.getObject(0)))
        .all();
  }

  private static Path copyTo(String table, Path folder, String options) throws Exception {
    Path file = folder.resolve("copy.csv");
    InetSocketAddress node = SharedNode.address();
    ProcessBuilder cqlsh =
        new ProcessBuilder(
            System.getenv().getOrDefault("BLINDSUM_PYTHON", "python3"),
            "-m",
            "cqlshlib",
            node.getAddress().getHostAddress(),
            String.valueOf(node.getPort()),
            "--connect-timeout=60",
            "--request-timeout=60",
            "-e",
            "COPY %s TO '%s' %s".formatted(table, file, options));
    cqlsh
        .environment()
        .putAll(Map.of("HOME", folder.toString(), "LC_ALL", "C.UTF-8", "TZ", "Asia/Kolkata"));
    Commands.finish(cqlsh).succeeded();
    return file;
  }
}
