package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.EncryptedResultException;
import io.blindsum.internal.driver.Definitions;
import io.blindsum.internal.plan.ResultCells;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Decrypts the rows of results that have one set of columns. Immutable. */
final class RowDecoder {
  /** What can be opened on an I/O thread in well under a millisecond. */
  private static final int QUICK_CELLS = 128;

  private static final int QUICK_BYTES = 128 * 1024;

  private final ResultCells output;
  private final ColumnDefinitions stored;
  private final ColumnDefinitions shown;
  private final ResultCells.@Nullable Field[] fields;
  private final boolean hasCells;

  RowDecoder(Plan.Rewritten plan, ColumnDefinitions stored) {
    this.output = plan.output();
    this.stored = stored;
    this.fields = new ResultCells.Field[stored.size()];
    List<ColumnDefinition> columns = new ArrayList<>();
    boolean found = false;
    for (ColumnDefinition column : stored) {
      ResultCells.Field field = output.json() ? null : output.cells().get(column.getName());
      fields[columns.size()] = field;
      found |= field != null;
      columns.add(
          Definitions.shown(column, field == null ? column.getType() : typeOf(field), plan));
    }
    this.shown = Definitions.of(columns);
    this.hasCells = found || (output.json() && !output.cells().isEmpty());
  }

  private static DataType typeOf(ResultCells.Field field) {
    return field.asJson() ? DataTypes.TEXT : field.column().type();
  }

  @SuppressWarnings("ReferenceEquality") // both are kept for as long as the schema stays the same
  boolean isFor(ResultCells other, ColumnDefinitions columns) {
    return output == other && stored == columns;
  }

  /** The columns with the application's types. */
  ColumnDefinitions columns() {
    return shown;
  }

  /** Whether {@link #decode} may run on one of the driver's I/O threads. */
  boolean isQuick(List<Row> rows, Cells cells) {
    if (!hasCells || rows.isEmpty()) {
      return true;
    } else if (output.json()) {
      return false;
    }
    int count = 0;
    long bytes = 0;
    for (Row row : rows) {
      for (int i = 0; i < fields.length; i++) {
        ResultCells.Field field = fields[i];
        ByteBuffer cell = row.getBytesUnsafe(i);
        if (field != null && cell != null) {
          count++;
          bytes += cell.remaining();
          if (count > QUICK_CELLS
              || bytes > QUICK_BYTES
              || !cells.cipher(field.column()).hasKeyAtHand(cell)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  List<Row> decode(List<Row> rows, Cells cells, AttachmentPoint session) {
    List<Row> decoded = new ArrayList<>(rows.size());
    for (Row row : rows) {
      @Nullable ByteBuffer[] values = new ByteBuffer[fields.length];
      for (int i = 0; i < values.length; i++) {
        ResultCells.Field field = fields[i];
        values[i] =
            field == null ? row.getBytesUnsafe(i) : open(field, row.getBytesUnsafe(i), cells);
      }
      if (output.json() && hasCells) {
        values[0] = StandardCharsets.UTF_8.encode(openDocument(row.getString(0), cells));
      }
      decoded.add(Definitions.row(shown, values, session));
    }
    return decoded;
  }

  private static @Nullable ByteBuffer open(
      ResultCells.Field field, @Nullable ByteBuffer cell, Cells cells) {
    ByteBuffer value = cells.open(field.column(), cell);
    return field.asJson()
        ? StandardCharsets.UTF_8.encode(Json.toJson(field.column().type(), value))
        : value;
  }

  @SuppressWarnings("UnusedException") // the driver drops causes, and the message says it all
  private String openDocument(String document, Cells cells) {
    StringJoiner opened = new StringJoiner(", ", "{", "}");
    try {
      Json.members(document)
          .forEach(
              (key, json) -> opened.add(Json.quote(key) + ": " + openMember(key, json, cells)));
    } catch (InvalidValueException e) {
      throw new EncryptedResultException("The server's JSON cannot be read: " + e.getMessage());
    }
    return opened.toString();
  }

  private String openMember(String key, String json, Cells cells) {
    ResultCells.Field field = output.cells().get(Json.identifier(key));
    return field == null
        ? json
        : Json.toJson(typeOf(field), open(field, Json.fromJson(DataTypes.BLOB, json), cells));
  }
}
