package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.Exporter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code blindsum export}. */
@Command(
    name = "export",
    description = "Writes a table, decrypted, in a form that load reads back the same.",
    sortOptions = false,
    footer = {"%nExample:", "  blindsum export --table hr.staff --output staff.csv"})
public final class ExportCommand extends AbstractCommand {
  @Option(names = "--table", paramLabel = "KS.T", required = true, description = "The table.")
  private String table = "";

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "A file, which only you can read. Default: standard output.")
  private @Nullable Path output;

  @Option(
      names = "--format",
      paramLabel = "csv|json",
      description = "json is one object a line. Default: csv, or json for a .jsonl file.")
  private @Nullable String format;

  @Mixin private FormulaOption formulas = new FormulaOption();
  @Mixin private ConnectionOptions connection = new ConnectionOptions();

  @Override
  protected void run() throws IOException {
    Exporter exporter = exporter();
    try (CqlSession session = connection.openEncrypted()) {
      long rows =
          output == null
              ? exporter.export(session, streams.out())
              : exporter.export(session, output);
      if (streams.out().checkError()) {
        throw new BlindsumException(
            "The export is incomplete: standard output could not be written.");
      }
      streams.err().printf("Exported %,d %s.%n", rows, rows == 1 ? "row" : "rows");
    }
  }

  private Exporter exporter() {
    try {
      boolean json =
          format != null
              ? FormatOptions.isJson(format)
              : output != null && output.toString().matches("(?i).*\\.(json|jsonl|ndjson)");
      Exporter.Format csv =
          formulas.escapes() ? Exporter.Format.CSV : Exporter.Format.UNESCAPED_CSV;
      return new Exporter(table, json ? Exporter.Format.JSON_LINES : csv);
    } catch (BlindsumException e) {
      throw streams.usageError(String.valueOf(e.getMessage()));
    }
  }
}
