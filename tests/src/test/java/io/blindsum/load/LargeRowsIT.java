package io.blindsum.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.EncryptedSession;
import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands read a table of 500 MB in a heap of 256. */
class LargeRowsIT {
  private static final int ROWS = 1000;
  private static final int LENGTH = 500_000;

  @TempDir static Path folder;

  private static Workspace workspace;
  private static String keyspace;

  @BeforeAll
  static void fillTable() {
    keyspace = SharedNode.newKeyspaceName();
    SharedNode.session()
        .execute(
            "CREATE KEYSPACE "
                + keyspace
                + " WITH durable_writes = false AND replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    workspace = Workspace.create(folder);
    workspace.configure(
        "blindsum { plain-tables = [\"*.open\"], tables.\"*.sealed\".note.type = text }");
    try (CqlSession session = EncryptedSession.wrap(SharedNode.newSession(), workspace.config())) {
      for (String table : List.of("open", "sealed")) {
        session.execute(
            "CREATE TABLE " + keyspace + "." + table + " (id int PRIMARY KEY, note text)");
        PreparedStatement insert =
            session.prepare("INSERT INTO " + keyspace + "." + table + " (id, note) VALUES (?, ?)");
        String note = "x".repeat(LENGTH);
        IntStream.range(0, ROWS).forEach(id -> session.execute(insert.bind(id, note)));
      }
    }
  }

  @AfterAll
  static void dropTables() {
    SharedNode.session().execute("DROP KEYSPACE " + keyspace);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export|--table=KS.sealed",
        "export|--table=KS.open",
        "query|--raw|SELECT * FROM KS.open"
      })
  @Timeout(600)
  void should_write_every_row(String command) throws Exception {
    Path errors = folder.resolve("errors");
    Process process =
        Commands.process(
                List.of("-Xmx256m"),
                workspace.arguments(command.replace("KS", keyspace).split("\\|", -1)))
            .redirectError(errors.toFile())
            .start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      long rows =
          out.lines().filter(line -> line.contains("xxx") && line.length() > LENGTH).count();

      assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
      assertThat(rows).isEqualTo(ROWS);
    } finally {
      process.destroyForcibly();
    }
  }
}
