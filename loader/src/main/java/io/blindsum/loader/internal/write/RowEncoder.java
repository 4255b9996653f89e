package io.blindsum.loader.internal.write;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Summands;
import io.blindsum.internal.value.Values;
import io.blindsum.loader.internal.infer.FieldEncoder;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.table.InputFile;
import io.blindsum.loader.internal.table.LoadColumn;
import io.blindsum.loader.internal.table.RepeatFinder;
import io.blindsum.loader.internal.table.TablePlan;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one file into rows. It refuses whatever the session or the server would, so
 * that one bad row never fails a batch of good ones. Not thread-safe.
 */
final class RowEncoder {
  /** Cassandra counts a timestamp, a TTL and a deletion time for each cell. */
  private static final int CELL_WEIGHT = 20;

  private static final int ROW_WEIGHT = 32;

  /** Cassandra's default limit on a write is 16 MiB, all its bookkeeping included. */
  private static final int MAX_ROW_WEIGHT = (16 << 20) - (1 << 16);

  private static final int MAX_KEY_BYTES = 65_000;

  private final LoadColumn[] columns;
  private final FieldEncoder[] encoders;
  private final int[] fields;
  private final boolean[] alwaysSummable;
  private final int partitionSize;
  private final int keySize;
  private final @Nullable RowIds rowIds;

  /** Encodes the first {@code width} of the plan's columns, which start with the key. */
  RowEncoder(TablePlan plan, int width, InputFile input, @Nullable RowIds rowIds) {
    this.rowIds = rowIds;
    columns = plan.columns().subList(0, width).toArray(LoadColumn[]::new);
    encoders = new FieldEncoder[columns.length];
    fields = new int[columns.length];
    alwaysSummable = new boolean[columns.length];
    for (int i = 0; i < columns.length; i++) {
      encoders[i] = new FieldEncoder(columns[i].spelling(), plan.valueOptions());
      fields[i] = input.names().indexOf(columns[i].name());
      alwaysSummable[i] = isAlwaysSummable(columns[i]);
    }
    partitionSize = plan.key().partitionSize();
    keySize = plan.key().columns().size();
  }

  /** Whether the survey has shown that each value is within the scale, and fits every scheme. */
  private static boolean isAlwaysSummable(LoadColumn column) {
    ColumnSpec spec = column.cells() == null ? null : column.cells().spec();
    return spec == null
        || !spec.isSummable()
        || column.type().equals(DataTypes.BIGINT)
        || (column.type().equals(DataTypes.DECIMAL)
            && column.spelling().scale() <= spec.scale()
            && column.spelling().wholeDigits() + spec.scale() <= 18);
  }

  /**
   * Encodes a record that has a field for each column.
   *
   * @throws InvalidValueException with the reason for rejecting it
   */
  EncodedRow encode(Fields record) {
    EncodedRow row = new EncodedRow(columns.length);
    long weight = ROW_WEIGHT;
    for (int i = 0; i < columns.length; i++) {
      ByteBuffer value = i == 0 && rowIds != null ? rowIds.of(record.line()) : value(record, i);
      row.values[i] = value;
      weight += CELL_WEIGHT + (value == null ? 0 : columns[i].largestStoredSize(value.remaining()));
      if (i < keySize) {
        addToKey(row, i, value, weight);
      }
    }
    if (weight > MAX_ROW_WEIGHT) {
      throw new InvalidValueException("the row would pass Cassandra's limit of 16 MiB on a write");
    }
    row.weight = (int) weight;
    return row;
  }

  private @Nullable ByteBuffer value(Fields record, int index) {
    try {
      ByteBuffer value = encoders[index].encode(record, fields[index]);
      CellFormat cells = columns[index].cells();
      if (!alwaysSummable[index] && value != null && cells != null) {
        cells.checkSummand(Summands.of(columns[index].type(), value, cells.spec().scale()));
      }
      return value;
    } catch (BlindsumException e) {
      throw refusal(index, String.valueOf(e.getMessage()));
    }
  }

  private void addToKey(EncodedRow row, int index, @Nullable ByteBuffer value, long weight) {
    if (value == null || (partitionSize == 1 && index == 0 && !value.hasRemaining())) {
      throw refusal(index, "a key cannot be empty");
    } else if (weight > MAX_KEY_BYTES) {
      throw refusal(index, "a key cannot be longer than 65,000 bytes");
    }
    // As clustering values 1.0 and 1.00 are one key, but as partitions they are two.
    ByteBuffer bytes =
        index < partitionSize ? value : Values.forEquality(columns[index].type(), value);
    row.keyHash = RepeatFinder.hash(row.keyHash, bytes);
    if (index < partitionSize) {
      row.partitionHash = row.keyHash;
    }
  }

  private InvalidValueException refusal(int index, String reason) {
    return new InvalidValueException("column " + columns[index].name() + ": " + reason);
  }
}
