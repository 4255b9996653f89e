package io.blindsum.bench.internal.product;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.internal.Programs;
import io.blindsum.cli.Blindsum;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Runs each loader as a user would, in a process of its own and into a new table. Each method
 * returns the seconds that the whole command took, once the table is found to be right.
 */
final class LoaderProcesses {
  private static final int RANGES = 64;

  private final BenchNode node;
  private final CqlSession admin;
  private final Path folder;
  private final Path config;
  private final List<String> jvmOptions;
  private final Report report;
  private int tables;

  LoaderProcesses(
      BenchNode node, CqlSession admin, Path folder, List<String> jvmOptions, Report report)
      throws IOException, InterruptedException {
    this.node = node;
    this.admin = admin;
    this.folder = folder;
    this.jvmOptions = jvmOptions;
    this.report = report;
    config = folder.resolve("blindsum.conf");
    Path passphrase = Files.writeString(folder.resolve("passphrase"), UUID.randomUUID().toString());
    run(blindsum("keygen", "--passphrase-file=" + passphrase));
    admin.execute(
        "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  double load(LineItemFile items, String encrypt) throws Exception {
    String table = "bench.t" + tables++;
    List<String> command =
        blindsum(
            "load",
            items.file().toString(),
            "--contact=" + node.contact(),
            "--table=" + table,
            "--columns=" + LineItemFile.COLUMNS,
            "--key=" + LineItemFile.KEY,
            "--encrypt=" + encrypt);
    double seconds = Race.seconds(() -> run(command));
    try (CqlSession session = EncryptedSession.wrap(node.newSession(), config)) {
      checkAndDrop(session, table, items);
    }
    report.progress("%,d rows with --encrypt %s: %.1f s".formatted(items.rows(), encrypt, seconds));
    return seconds;
  }

  double copy(LineItemFile items, Path cqlsh) throws Exception {
    String table = "bench.t" + tables++;
    admin.execute(
        "CREATE TABLE %s (%s, PRIMARY KEY (%s))"
            .formatted(table, LineItemFile.SCHEMA, LineItemFile.KEY));
    String copy =
        "COPY %s (%s) FROM '%s' WITH DELIMITER='|'"
            .formatted(table, LineItemFile.COLUMNS, items.file());
    List<String> command =
        List.of(
            cqlsh.toString(),
            node.address().getHostString(),
            Integer.toString(node.address().getPort()),
            "-e",
            copy);
    double seconds = Race.seconds(() -> run(command));
    checkAndDrop(admin, table, items);
    report.progress("%,d rows with cqlsh COPY: %.1f s".formatted(items.rows(), seconds));
    return seconds;
  }

  private void checkAndDrop(CqlSession session, String table, LineItemFile items) {
    long rows = 0;
    long quantity = 0;
    long step = Long.MAX_VALUE / (RANGES / 2) + 1;
    for (int range = 0; range < RANGES; range++) {
      long first = Long.MIN_VALUE + range * step;
      String select =
          "SELECT l_quantity FROM %s WHERE token(l_orderkey) >= %d AND token(l_orderkey) <= %d"
              .formatted(table, first, first + (step - 1));
      for (Row row : session.execute(select)) {
        rows++;
        quantity += row.getLong(0);
      }
    }
    if (rows != items.rows() || quantity != items.quantity()) {
      throw new BlindsumException(
          "The table has %d rows of quantity %d, but the file %d of %d."
              .formatted(rows, quantity, items.rows(), items.quantity()));
    }
    admin.execute("DROP TABLE " + table);
  }

  private List<String> blindsum(String... arguments) {
    List<String> command = Programs.java(Blindsum.class, jvmOptions.toArray(String[]::new));
    command.addAll(List.of(arguments));
    command.add("--config=" + config);
    return command;
  }

  private void run(List<String> command) throws IOException, InterruptedException {
    Programs.output(new ProcessBuilder(command).directory(folder.toFile()));
  }
}
