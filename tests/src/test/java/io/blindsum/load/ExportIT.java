package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportIT {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "NULL",
          "\\N",
          "NA",
          "=1+1",
          "'=1+1",
          "-5",
          " @x",
          "'plain",
          "a,\"b\"\r\nc;d",
          "😀");

  @Test
  void should_write_every_type_so_that_load_reads_back_the_same(@TempDir Path folder)
      throws IOException {
    Tables tables = new Tables(folder);
    String table = tables.newName();
    SharedNode.session()
        .execute("CREATE TYPE " + tables.keyspace + ".place (\"Town\" text, zip int)");
    SharedNode.session()
        .execute(
            "CREATE TABLE "
                + table
                + " (id int PRIMARY KEY, note blob, pay blob, \"Mixed Case\" double, f float, big varint,"
                + " day date, at timestamp, clock time, span duration, ip inet, raw blob, yes boolean,"
                + " made timeuuid, prices map<int, decimal>, tags set<text>, pair tuple<int, text>,"
                + " home frozen<place>, v vector<float, 2>)");
    tables.workspace.configure(
        "blindsum.tables.\""
            + table
            + "\" { note { type = text }, pay { type = decimal, scale = 3 } }");
    try (CqlSession session =
        EncryptedSession.wrap(SharedNode.newSession(), tables.workspace.config())) {
      session.execute(
          "INSERT INTO "
              + table
              + " (id, pay, \"Mixed Case\", f, big, day, at, clock, span, ip, raw, yes, made, prices, tags,"
              + " pair, home, v) VALUES (-1, -1.230, 4.9E-324, NaN, 123456789012345678901234567890,"
              + " '1969-03-04', '2021-03-07 10:00:00.001+0000', '01:02:00.000000004', 1mo2d3ns, '::1', 0x,"
              + " false, 50554d6e-29bb-11e5-b345-feff819cdc9f, {1: 0.12345678901234567890}, {'a\"', ''},"
              + " (1, null), {\"Town\": 'Ås', zip: 1430}, [0.1, -2])");
      for (int i = 0; i < TEXTS.size(); i++) {
        session.execute("INSERT INTO " + table + " (id, note) VALUES (?, ?)", i, TEXTS.get(i));
      }
      List<Object> before = contents(session, table);

      for (String name : List.of("out.csv", "out.jsonl")) {
        Path file = folder.resolve(name);
        assertThat(tables.export(table, "--output", file.toString())).isEmpty();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .isEqualTo("rw-------");
        session.execute(
            "DELETE FROM " + table + " WHERE id IN (-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)");
        tables.workspace.run("load", file.toString(), "--table", table).succeeded();
        assertThat(contents(session, table)).as(name).isEqualTo(before);
      }
    }
    assertThat(folder.resolve("out.csv"))
        .content()
        .contains("\"'=1+1\"", "\"''=1+1\"", "\"'-5\"", ",-1.230,");
    assertThat(folder.resolve("out.jsonl"))
        .content()
        .contains("\"note\":\"=1+1\"", "\"pay\":-1.230");
    assertThat(String.join("\n", tables.export(table, "--no-escape-formulas"))).contains(",=1+1,");
  }

  private static List<Object> contents(CqlSession session, String table) {
    List<Object> cells = new ArrayList<>();
    for (Row row : session.execute("SELECT * FROM " + table)) {
      for (int i = 0; i < row.size(); i++) {
        cells.add(row.getBytesUnsafe(i));
      }
    }
    return cells;
  }
}
