package io.blindsum.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.ValueText;
import io.blindsum.loader.internal.read.ReadOptions;
import io.blindsum.loader.internal.read.TableFile;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.LoadColumn;
import io.blindsum.loader.internal.table.LoadPlanner;
import io.blindsum.loader.internal.table.TableOptions;
import io.blindsum.loader.internal.table.TablePlan;
import io.blindsum.loader.internal.table.TargetTable;
import io.blindsum.loader.internal.write.PlannedRows;
import io.blindsum.loader.internal.write.RepeatedKeys;
import io.blindsum.policy.Policy;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * What a load into a new table would do, less any generated key.
 *
 * @param schema the names and types, as in {@code a bigint, b text}
 * @param rows each row's values between bars, with {@code ~} for null
 * @param rejects each bad row's line and reason
 */
public record Parsed(
    TablePlan plan, String schema, List<String> rows, List<String> rejects, String notes) {

  public static Parsed of(String text) {
    return of(text.getBytes(UTF_8), options -> options);
  }

  public static Parsed of(String text, FileFormat format) {
    return of(text.getBytes(UTF_8), options -> options.withFormat(format));
  }

  public static Parsed of(String text, UnaryOperator<LoadOptions> changes) {
    return of(text.getBytes(UTF_8), changes);
  }

  public static Parsed of(byte[] bytes, UnaryOperator<LoadOptions> changes) {
    LoadOptions options = changes.apply(new LoadOptions("ks.t"));
    List<String> notes = new ArrayList<>();
    try (TextSource source = open(bytes, options)) {
      TablePlan plan = plan(source, options, notes);
      RepeatedKeys.find(plan, options.laterWins, 1 << 20, notes::add);
      List<LoadColumn> columns = plan.columns();
      int first = plan.generatesKey() ? 1 : 0;
      StringJoiner schema = new StringJoiner(", ");
      for (LoadColumn column : columns.subList(first, columns.size())) {
        schema.add(column.name() + " " + CqlTypes.canonicalName(column.type()));
      }
      List<String> rows = new ArrayList<>();
      List<String> rejects = new ArrayList<>();
      for (ByteBuffer[] values : PlannedRows.read(plan, rejects)) {
        StringJoiner row = new StringJoiner("|");
        for (int i = first; i < values.length; i++) {
          row.add(
              values[i] == null ? "~" : ValueText.EXPORT.text(columns.get(i).type(), values[i]));
        }
        rows.add(row.toString());
      }
      return new Parsed(plan, schema.toString(), rows, rejects, String.join("\n", notes));
    }
  }

  /** A file's text, given with a slash for each line end and {@code <blank>} for an empty line. */
  static String file(String lines) {
    return lines.replace(" / ", "\n").replace("<blank>", "") + "\n";
  }

  /** The sum of the last column. */
  public BigDecimal sum() {
    return rows.stream()
        .map(row -> row.substring(row.lastIndexOf('|') + 1))
        .filter(value -> !value.equals("~"))
        .map(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  public static TextSource open(byte[] bytes, LoadOptions options) {
    return TextSource.of(
        "in.csv", new ByteArrayInputStream(bytes), options.format.readOptions().encoding());
  }

  public static TablePlan plan(TextSource source, LoadOptions options, List<String> notes) {
    ReadOptions read = options.format.readOptions();
    TableOptions table = options.tableOptions();
    TargetTable target = new TargetTable(table, Policy.builder().build(), null);
    List<TableFile> files = List.of(TableFile.of(source, read));
    return new LoadPlanner(files, target, table, options.format.valueOptions(), notes::add).plan();
  }
}
