package io.blindsum.loader.internal.write;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.ValueText;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes rows in a form that a load reads back the same. Lines end in LF. It neither buffers nor
 * closes its writer. Not thread-safe.
 */
public interface RowWriter {
  /**
   * Starts a CSV file by writing its header line. A null is an empty field, and an empty text is
   * {@code ""}.
   *
   * @param escapeFormulas whether to put an apostrophe before text that a spreadsheet would run
   */
  static RowWriter csv(ColumnDefinitions columns, Writer out, boolean escapeFormulas)
      throws IOException {
    CsvOutput csv = new CsvOutput(out, escapeFormulas);
    List<String> names = new ArrayList<>();
    columns.forEach(column -> names.add(column.getName().asInternal()));
    csv.writeHeader(names);
    return row -> {
      for (int i = 0; i < columns.size(); i++) {
        DataType type = columns.get(i).getType();
        csv.add(ValueText.EXPORT.text(type, row.getBytesUnsafe(i)), ValueText.isNumber(type));
      }
      csv.endLine();
    };
  }

  /** Starts a file of one JSON object a line, with a member for every column. */
  static RowWriter jsonLines(ColumnDefinitions columns, Writer out) {
    List<String> keys = new ArrayList<>();
    columns.forEach(column -> keys.add(Json.quote(column.getName().asInternal()) + ":"));
    return row -> {
      StringJoiner object = new StringJoiner(",", "{", "}\n");
      for (int i = 0; i < keys.size(); i++) {
        DataType type = columns.get(i).getType();
        object.add(keys.get(i) + ValueText.EXPORT.json(type, row.getBytesUnsafe(i)));
      }
      out.write(object.toString());
    };
  }

  /** Writes a row that has the columns given at the start. */
  void write(Row row) throws IOException;
}
