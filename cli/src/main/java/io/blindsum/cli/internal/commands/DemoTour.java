package io.blindsum.cli.internal.commands;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.Blindsum;
import io.blindsum.cli.ExitStatus;
import io.blindsum.core.BlindsumException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The steps of the demo. Each is a real command, shown as a user would type it. */
record DemoTour(Path directory, String contact, Path serverLog, PrintWriter out) {
  private static final String FIRST_ROW = "SELECT * FROM tpch.part WHERE p_partkey = 1";

  void run(double scale) throws IOException {
    Path file = directory.resolve("part.csv");
    DemoData data = DemoData.write(file, scale);
    Path passphrase =
        Files.writeString(directory.resolve("passphrase"), UUID.randomUUID().toString());

    heading("1. Make a keyring. It never leaves the client.");
    show("keygen", "--passphrase-file", passphrase.toString());

    heading("2. Load " + data.rows() + " rows of TPC-H part, with all but the key encrypted.");
    show("load", file.toString(), "--table", "tpch.part", "--key", "p_partkey");
    show("install", "--keyspace", "tpch");

    heading("3. The application sees its values.");
    show("query", FIRST_ROW);

    heading("4. The server holds only these bytes.");
    List<String> stored = execute("query", FIRST_ROW, "--raw", "--format", "csv").lines().toList();
    for (int column = 0; column < fields(stored.get(0)).size(); column++) {
      out.printf("%-14s%s%n", fields(stored.get(0)).get(column), fields(stored.get(1)).get(column));
    }

    heading("5. The server adds up what it cannot read.");
    check(data, "tpch.part");

    heading("6. The same with prices under 3072-bit Paillier, where step 2 used Symmetria.");
    show(
        "load",
        file.toString(),
        "--table=tpch.part_paillier",
        "--key=p_partkey",
        "--encrypt=p_retailprice",
        "--scheme=paillier",
        "--encoder=rache");
    check(data, "tpch.part_paillier");

    heading("Every result matches the plain data.");
  }

  private void check(DemoData data, String table) throws IOException {
    String csv =
        execute("query", select(data, table), "--aggregation", "server", "--format", "csv");
    List<String> results = fields(csv.lines().toList().get(1));
    TextTable comparison =
        new TextTable(out, List.of("", "decrypted", "plain data"), List.of(false, true, true));
    int column = 0;
    for (Map.Entry<String, BigDecimal> aggregate : data.aggregates().entrySet()) {
      String result = results.get(column++);
      String expected = aggregate.getValue().toPlainString();
      if (!result.equals(expected)) {
        throw new BlindsumException(aggregate.getKey() + " is " + result + ", not " + expected);
      }
      comparison.add(List.of(aggregate.getKey(), result, expected));
    }
    comparison.finish();
    out.printf("The server got, as its audit log has it:%n  %s%n", loggedSum(table));
  }

  /** The first query on the table that calls one of the installed functions. */
  private String loggedSum(String table) throws IOException {
    Pattern entry =
        Pattern.compile("operation:(SELECT .*blindsum_.* FROM " + Pattern.quote(table) + "\\b.*)");
    Matcher found = entry.matcher(Files.readString(serverLog, ISO_8859_1));
    if (!found.find()) {
      throw new BlindsumException("The server logged no sum over " + table + ".");
    }
    String query = found.group(1);
    return query.replaceAll("(0x\\p{XDigit}{32})\\p{XDigit}+", "$1...");
  }

  private static String select(DemoData data, String table) {
    return "SELECT " + String.join(", ", data.aggregates().keySet()) + " FROM " + table;
  }

  private static List<String> fields(String line) {
    return List.of(line.split(",", -1));
  }

  private void heading(String text) {
    out.printf("%n%s%n", text);
  }

  private void show(String... command) {
    out.print(withoutDirectory(execute(command)));
  }

  /** Prints a command, runs it and returns its results. */
  private String execute(String... command) {
    StringJoiner typed = new StringJoiner(" ", "$ blindsum ", "");
    for (String word : command) {
      String shown = withoutDirectory(word);
      typed.add(shown.contains(" ") ? '"' + shown + '"' : shown);
    }
    out.println(typed);
    out.flush();

    List<String> arguments = new ArrayList<>(List.of(command));
    arguments.add("--config=" + directory.resolve("blindsum.conf"));
    if (!command[0].equals("keygen")) {
      arguments.add("--contact=" + contact);
    }
    ByteArrayOutputStream results = new ByteArrayOutputStream();
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        Blindsum.run(
            InputStream.nullInputStream(), results, messages, arguments.toArray(String[]::new));
    if (status != ExitStatus.DONE) {
      throw new BlindsumException(messages.toString(UTF_8).replace("blindsum: ", "").strip());
    }
    return results.toString(UTF_8);
  }

  private String withoutDirectory(String text) {
    return text.replace(directory + "/", "");
  }
}
