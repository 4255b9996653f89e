package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeIT {
  private static final int ROWS = 20_000;

  /** A row takes over 100 bytes on the wire, so no run gets a third of the file through. */
  private static final long ALLOWANCE = 30L * ROWS;

  @TempDir Path folder;
  private Tables tables;
  private String table;
  private Path file;

  @BeforeEach
  void writeFile() {
    tables = new Tables(folder);
    table = tables.newName();
    StringBuilder text = new StringBuilder("amount,tag\nbad\n");
    for (int i = 1; i <= ROWS; i++) {
      text.append(i).append(".25,x\n");
    }
    file = tables.workspace.write("amounts.csv", text.toString());
  }

  @Test
  void should_get_the_exact_count_and_sum_after_two_kills() throws Exception {
    long first = killPast(0);
    long second = killPast(first);
    assertThat(count()).isBetween(second - 1, ROWS - 1L);

    Outcome outcome = finish();
    assertThat(outcome.err()).contains("Resuming after");
    assertThat(outcome.out()).contains("an earlier run had stored", "Rejected 1 row");
    assertThat(checkpoint()).isZero();
  }

  @Test
  void should_start_again_if_the_table_has_lost_its_rows() throws Exception {
    killPast(0);
    SharedNode.session().execute("TRUNCATE " + table);
    assertThat(finish().err()).contains("Starting again");
  }

  private Outcome finish() {
    Outcome outcome =
        tables.workspace.run("load", file.toString(), "--table", table, "--encrypt=amount");
    assertThat(outcome.status()).as(outcome.err()).isEqualTo(3);
    List<String> lines = tables.export(table);
    assertThat(lines.size()).isEqualTo(1 + ROWS);
    assertThat(
            lines.stream()
                .skip(1)
                .map(line -> new BigDecimal(line.split(",", -1)[1]))
                .reduce(BigDecimal::add))
        .contains(new BigDecimal("200015000.00"));
    return outcome;
  }

  /** Starts a load that cannot finish, kills it once it is past a record, and returns where. */
  private long killPast(long record) throws Exception {
    Path log = folder.resolve("load.log");
    try (StallingProxy proxy = new StallingProxy(ALLOWANCE)) {
      String[] arguments = {
        "load",
        file.toString(),
        "--table",
        table,
        "--encrypt=amount",
        "--config",
        tables.workspace.config().toString(),
        "--contact",
        proxy.contact()
      };
      Process load =
          Commands.process(List.of(), arguments)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        await()
            .atMost(Duration.ofMinutes(3))
            .until(() -> !load.isAlive() || (proxy.isStalled() && checkpoint() > record + 1));
      } finally {
        load.destroyForcibly();
      }
      assertThat(load.waitFor()).as(Files.readString(log)).isEqualTo(128 + 9);
    }
    return checkpoint();
  }

  private long checkpoint() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      Path found =
          files.filter(path -> path.toString().endsWith(".checkpoint")).findAny().orElse(null);
      return found == null ? 0 : Long.parseLong(Files.readString(found).strip());
    }
  }

  private long count() {
    return SharedNode.session().execute("SELECT row_id FROM " + table).all().size();
  }
}
