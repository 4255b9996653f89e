package io.blindsum.privatequery.internal.cli;

import io.blindsum.cli.internal.commands.TextTable;
import io.blindsum.internal.value.Json;
import io.blindsum.loader.internal.write.CsvOutput;
import io.blindsum.privatequery.Answer;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ways to print an answer, which are those of {@code blindsum query}. */
enum AnswerFormat {
  TABLE,
  CSV,
  JSON;

  void print(Answer answer, boolean escapeFormulas, PrintWriter out) throws IOException {
    switch (this) {
      case TABLE -> printTable(answer, out);
      case CSV -> printCsv(answer, new CsvOutput(out, escapeFormulas));
      case JSON -> answer.rows().forEach(row -> out.print(jsonLine(answer.columns(), row)));
    }
  }

  private static void printTable(Answer answer, PrintWriter out) {
    List<Boolean> numeric =
        IntStream.range(0, answer.columns().size())
            .mapToObj(
                index -> answer.rows().stream().anyMatch(row -> row.get(index) instanceof Number))
            .toList();
    TextTable table = new TextTable(out, answer.columns(), numeric);
    for (List<@Nullable Object> row : answer.rows()) {
      List<@Nullable String> texts = new ArrayList<>();
      row.forEach(value -> texts.add(value == null ? null : text(value)));
      table.add(texts);
    }
    table.finish();
  }

  private static void printCsv(Answer answer, CsvOutput csv) throws IOException {
    csv.writeHeader(answer.columns());
    for (List<@Nullable Object> row : answer.rows()) {
      row.forEach(value -> csv.add(value == null ? null : text(value), value instanceof Number));
      csv.endLine();
    }
  }

  private static String jsonLine(List<String> columns, List<@Nullable Object> row) {
    StringJoiner line = new StringJoiner(",", "{", "}\n");
    for (int index = 0; index < columns.size(); index++) {
      Object value = row.get(index);
      String text = value == null ? "null" : text(value);
      boolean quoted = value instanceof String || value instanceof LocalDate;
      line.add(Json.quote(columns.get(index)) + ":" + (quoted ? Json.quote(text) : text));
    }
    return line.toString();
  }

  private static String text(Object value) {
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
