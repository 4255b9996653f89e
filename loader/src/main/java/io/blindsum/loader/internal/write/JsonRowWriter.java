package io.blindsum.loader.internal.write;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.ValueText;
import java.io.IOException;
import java.io.Writer;
import java.util.StringJoiner;

/** One JSON object a line, with a member for every column. */
final class JsonRowWriter implements RowWriter {
  private final ColumnDefinitions columns;
  private final Writer out;
  private final String[] keys;

  JsonRowWriter(ColumnDefinitions columns, Writer out) {
    this.columns = columns;
    this.out = out;
    keys = new String[columns.size()];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Json.quote(columns.get(i).getName().asInternal()) + ":";
    }
  }

  @Override
  public void write(Row row) throws IOException {
    StringJoiner object = new StringJoiner(",", "{", "}\n");
    for (int i = 0; i < keys.length; i++) {
      object.add(keys[i] + ValueText.EXPORT.json(columns.get(i).getType(), row.getBytesUnsafe(i)));
    }
    out.write(object.toString());
  }
}
