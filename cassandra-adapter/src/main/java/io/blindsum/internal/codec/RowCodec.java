package io.blindsum.internal.codec;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.KeyColumn;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Summands;
import io.blindsum.internal.value.Values;
import io.blindsum.policy.ColumnPolicy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Seals and opens all cells in rows of one shape: a statement's values, a result's rows or a
 * table's. It is the only way between a value and its cell, and binds each to its row's key.
 * Thread-safe.
 *
 * <p>Sealing throws a {@link BlindsumException} for a value that its column cannot hold, and
 * opening an {@link InvalidResultException} for a cell that is not authentic. Both name the column.
 */
public final class RowCodec {
  /** A value with no cell in it. */
  public static final Field PLAIN = new Field(new CellPlacement.NoCell(DataTypes.BLOB), List.of());

  /** What can be opened on an I/O thread in well under a millisecond. */
  private static final int QUICK_CELLS = 128;

  private static final int QUICK_BYTES = 128 * 1024;

  private static final int QUICK_KEY_BYTES = 256;

  private static final ByteRow NO_VALUES = new ByteRow();

  private final ColumnCiphers ciphers;
  private final CellTimer opening;
  private final CellPlacement[] placements;
  private final int[][] keys;
  private final List<ColumnCipher> slowCiphers;

  /**
   * One value of a row.
   *
   * @param key the positions of the key that its cell is bound to, in the same row or, past its
   *     end, in the values of the statement that read it
   */
  public record Field(CellPlacement placement, List<Integer> key) {
    /** A whole cell of a column, or a plain value if there is no column. */
    public static Field of(@Nullable ProtectedColumn column, List<Integer> key) {
      return column == null ? PLAIN : new Field(new CellPlacement.Cell(column), key);
    }
  }

  /** A row's key, as the server holds it. */
  @FunctionalInterface
  public interface StoredKey {
    /** The value of the primary key's column with this index, or null if it is not known. */
    @Nullable ByteBuffer part(int index);

    static StoredKey of(List<? extends @Nullable ByteBuffer> parts) {
      return index -> index < parts.size() ? parts.get(index) : null;
    }
  }

  /** A codec that leaves it to its caller to count and time the cells that it opens. */
  public static RowCodec untimed(ColumnCiphers ciphers, List<Field> fields) {
    return new RowCodec(ciphers, fields, new CellTimer(false));
  }

  public RowCodec(ColumnCiphers ciphers, List<Field> fields) {
    this(ciphers, fields, ciphers.opening);
  }

  private RowCodec(ColumnCiphers ciphers, List<Field> fields, CellTimer opening) {
    this.ciphers = ciphers;
    this.opening = opening;
    this.placements = fields.stream().map(Field::placement).toArray(CellPlacement[]::new);
    this.keys =
        fields.stream()
            .map(field -> field.key().stream().mapToInt(Integer::intValue).toArray())
            .toArray(int[][]::new);
    this.slowCiphers =
        Arrays.stream(placements)
            .flatMap(each -> each.columns().stream())
            .map(ciphers::of)
            .filter(ColumnCipher::isSlow)
            .distinct()
            .toList();
  }

  /** Whether sealing a row may take milliseconds. */
  public boolean sealsSlowly() {
    return !slowCiphers.isEmpty();
  }

  /** The ciphers that make it so. */
  public List<ColumnCipher> slowCiphers() {
    return slowCiphers;
  }

  /** Whether these rows may be opened on an I/O thread. */
  public boolean opensQuickly(List<ByteRow> rows) {
    int count = 0;
    long bytes = 0;
    for (int i = 0; i < placements.length; i++) {
      if (placements[i] instanceof CellPlacement.Cell whole) {
        ColumnCipher cipher = ciphers.of(whole.column());
        for (ByteRow row : rows) {
          ByteBuffer cell = row.get(i);
          if (cell != null
              && (++count > QUICK_CELLS
                  || (bytes += cell.remaining()) > QUICK_BYTES
                  || !cipher.hasKeyAtHand(cell)
                  || hasLongKey(row, i))) {
            return false;
          }
        }
      } else if (!(placements[i] instanceof CellPlacement.NoCell)) {
        return rows.isEmpty();
      }
    }
    return true;
  }

  /** Finding the normal form of a long number takes a while. */
  private boolean hasLongKey(ByteRow row, int position) {
    for (int part : keys[position]) {
      ByteBuffer value = part < row.size() ? row.get(part) : null;
      if (value != null && value.remaining() > QUICK_KEY_BYTES) {
        return true;
      }
    }
    return false;
  }

  /** Replaces the values of a row, or of its first columns, with what the server stores. */
  public ByteRow seal(ByteRow row) {
    return seal(row, 0, row.size());
  }

  /** The same for a stretch of a row that has its own key in it. */
  public ByteRow seal(ByteRow row, int from, int to) {
    // An encrypted key is bound as its cell, so that is made first.
    for (int i = from; i < to; i++) {
      if (keys[i].length == 0) {
        row.set(i, seal(i, row));
      }
    }
    for (int i = from; i < to; i++) {
      if (keys[i].length != 0) {
        row.set(i, seal(i, row));
      }
    }
    return row;
  }

  private @Nullable ByteBuffer seal(int position, ByteRow row) {
    CellPlacement placement = placements[position];
    ByteBuffer value = row.get(position);
    if (placement instanceof CellPlacement.JsonInsert insert) {
      return JsonCells.seal(insert.table(), value, this);
    } else if (placement instanceof CellPlacement.NoCell || ByteRow.isUnset(value)) {
      return value;
    } else if (placement instanceof CellPlacement.Cell cell) {
      return seal(cell.column(), value, keyIn(row, NO_VALUES, position));
    }
    try {
      return sealCandidates(placement, value);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(placement.columns().get(0).label(), e);
    }
  }

  /** The operand of a test for equal values, whose cells are bound to no row. */
  private @Nullable ByteBuffer sealCandidates(CellPlacement placement, @Nullable ByteBuffer value) {
    if (value == null || placement instanceof CellPlacement.NoCell) {
      return value;
    } else if (placement instanceof CellPlacement.Cell cell) {
      return seal(cell.column(), value, index -> null);
    }
    List<@Nullable ByteBuffer> sealed = new ArrayList<>();
    if (placement instanceof CellPlacement.CellList list) {
      Values.elements(list.type(), value)
          .forEach(each -> sealed.add(sealCandidates(list.each(), each)));
      return Values.pack(sealed);
    }
    List<CellPlacement> parts = ((CellPlacement.CellTuple) placement).parts();
    for (ByteBuffer field : Values.fields(placement.type(), value)) {
      sealed.add(sealCandidates(parts.get(sealed.size()), field));
    }
    return Values.packFields(sealed);
  }

  /** The cell for a value in the row with this key. It is null where a plain column would be. */
  public @Nullable ByteBuffer seal(
      ProtectedColumn column, @Nullable ByteBuffer value, StoredKey key) {
    long start = ciphers.sealing.start();
    DataType type = column.type();
    ColumnPolicy policy = column.policy();
    ByteBuffer stored;
    Summand summand = null;
    try {
      stored = Values.canonical(type, value);
      if (stored == null) {
        return null;
      } else if (column.wholeKey() && !stored.hasRemaining()) {
        throw new InvalidValueException("a partition key may not be empty");
      } else if (policy.equality()) {
        stored = Values.forEquality(type, stored);
      } else if (policy.isSummable()) {
        summand = Summands.of(type, stored, policy.scale());
      }
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(column.label(), e);
    }
    ByteBuffer cell = ciphers.of(column).seal(stored, summand, rowKey(column, key));
    ciphers.sealing.stop(start);
    return cell;
  }

  /** Replaces what the server stores in a row, or in its first columns, with the values. */
  public ByteRow open(ByteRow row) {
    return open(row, NO_VALUES);
  }

  /** The same for a row of a statement that was sent with these values. */
  public ByteRow open(ByteRow row, ByteRow sent) {
    // An encrypted key is opened last, since the other cells are bound to its cell.
    for (int i = 0; i < row.size(); i++) {
      if (keys[i].length != 0) {
        row.set(i, open(i, row, sent));
      }
    }
    for (int i = 0; i < row.size(); i++) {
      if (keys[i].length == 0) {
        row.set(i, open(i, row, sent));
      }
    }
    return row;
  }

  /** One value of a row that is as the server stores it. */
  public @Nullable ByteBuffer open(int position, ByteRow row) {
    return open(position, row, NO_VALUES);
  }

  private @Nullable ByteBuffer open(int position, ByteRow row, ByteRow sent) {
    CellPlacement placement = placements[position];
    ByteBuffer stored = row.get(position);
    return placement instanceof CellPlacement.Cell cell
        ? open(cell.column(), stored, keyIn(row, sent, position))
        : stored;
  }

  /** The value of a cell that stands in the row with this key. */
  @SuppressWarnings("UnusedException") // the message says it all
  public @Nullable ByteBuffer open(
      ProtectedColumn column, @Nullable ByteBuffer cell, StoredKey key) {
    if (cell == null) {
      return null;
    }
    long start = opening.start();
    try {
      ByteBuffer value = ciphers.of(column).open(cell, rowKey(column, key));
      opening.stop(start);
      return value;
    } catch (BlindsumException e) {
      throw new InvalidResultException(String.valueOf(e.getMessage()));
    }
  }

  private StoredKey keyIn(ByteRow row, ByteRow sent, int position) {
    int[] key = keys[position];
    return index ->
        index >= key.length
            ? null
            : key[index] < row.size() ? row.get(key[index]) : sent.get(key[index] - row.size());
  }

  private static RowKey rowKey(ProtectedColumn column, StoredKey key) {
    List<KeyColumn> columns = column.key();
    if (columns.isEmpty()) {
      return RowKey.NONE;
    }
    @Nullable ByteBuffer[] parts = new ByteBuffer[columns.size()];
    for (int i = 0; i < parts.length; i++) {
      try {
        parts[i] = columns.get(i).boundForm(key.part(i));
      } catch (InvalidValueException e) {
        throw Refusal.invalidValue(
            CqlNames.cql(columns.get(i).name()) + ", which " + column.label() + " is bound to", e);
      }
    }
    return RowKey.of(parts);
  }
}
