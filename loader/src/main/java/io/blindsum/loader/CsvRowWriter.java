package io.blindsum.loader;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.loader.internal.infer.Words;
import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** RFC 4180 rows, in which quotes also tell a text from a null that is spelt the same. */
final class CsvRowWriter implements RowWriter {
  /** Other separators are quoted too, so that no reader is misled about the one in use. */
  private static final String SPECIAL = ",\"\r\n;|\t";

  private final ColumnDefinitions columns;
  private final Writer out;
  private final boolean escapeFormulas;
  private final StringBuilder line = new StringBuilder();

  CsvRowWriter(ColumnDefinitions columns, Writer out, boolean escapeFormulas) throws IOException {
    this.columns = columns;
    this.out = out;
    this.escapeFormulas = escapeFormulas;
    for (int i = 0; i < columns.size(); i++) {
      append(i, columns.get(i).getName().asInternal(), true);
    }
    endLine();
  }

  @Override
  public void write(Row row) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).getType();
      append(i, ValueText.text(type, row.getBytesUnsafe(i)), ValueText.isText(type));
    }
    endLine();
  }

  private void append(int index, @Nullable String value, boolean isText) {
    line.append(index == 0 ? "" : ",");
    if (value == null) {
      return;
    }
    boolean escaped = isText && escapeFormulas && Words.isFormula(value);
    boolean quoted = escaped || Words.needsQuotes(value) || value.charAt(0) == ' ';
    for (int i = 0; i < SPECIAL.length() && !quoted; i++) {
      quoted = value.indexOf(SPECIAL.charAt(i)) >= 0;
    }
    if (quoted) {
      line.append(escaped ? "\"'" : "\"").append(value.replace("\"", "\"\"")).append('"');
    } else {
      line.append(value);
    }
  }

  private void endLine() throws IOException {
    out.append(line.append('\n'));
    line.setLength(0);
  }
}
