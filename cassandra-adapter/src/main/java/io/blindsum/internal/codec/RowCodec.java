package io.blindsum.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Summands;
import io.blindsum.internal.value.Values;
import io.blindsum.policy.ColumnPolicy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Seals and opens all cells in rows of one shape: a statement's values, a result's rows or a
 * table's. It is the only way between a value and its cell. Thread-safe.
 *
 * <p>Sealing throws a {@link BlindsumException} for a value that its column cannot hold, and
 * opening an {@link InvalidResultException} for a cell that is not authentic. Both name the column.
 */
public final class RowCodec {
  static final CellPlacement PLAIN = new CellPlacement.NoCell(DataTypes.BLOB);

  /** What can be opened on an I/O thread in well under a millisecond. */
  private static final int QUICK_CELLS = 128;

  private static final int QUICK_BYTES = 128 * 1024;

  private final ColumnCiphers ciphers;
  private final CellPlacement[] placements;
  private final boolean slow;

  /** Takes where the cells are in each value of a row. */
  public RowCodec(ColumnCiphers ciphers, List<CellPlacement> placements) {
    this.ciphers = ciphers;
    this.placements = placements.toArray(CellPlacement[]::new);
    this.slow =
        placements.stream()
            .flatMap(each -> each.columns().stream())
            .anyMatch(column -> ciphers.of(column).isSlow());
  }

  /** Whether sealing a row may take milliseconds. */
  public boolean sealsSlowly() {
    return slow;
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
                  || !cipher.hasKeyAtHand(cell))) {
            return false;
          }
        }
      } else if (!(placements[i] instanceof CellPlacement.NoCell)) {
        return rows.isEmpty();
      }
    }
    return true;
  }

  /** Replaces the values of a row, or of its first columns, with what the server stores. */
  public ByteRow seal(ByteRow row) {
    for (int i = 0; i < row.size(); i++) {
      row.set(i, seal(i, row.get(i)));
    }
    return row;
  }

  /** What the server stores for one value of a row. It is null where a plain column would be. */
  public @Nullable ByteBuffer seal(int position, @Nullable ByteBuffer value) {
    CellPlacement placement = placements[position];
    if (placement instanceof CellPlacement.JsonInsert insert) {
      return JsonCells.seal(insert.table(), value, this::sealCell);
    }
    try {
      return ByteRow.isUnset(value) ? value : seal(placement, value);
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(placement.columns().get(0).label(), e);
    }
  }

  /** Replaces what the server stores in a row, or in its first columns, with the values. */
  public ByteRow open(ByteRow row) {
    for (int i = 0; i < row.size(); i++) {
      row.set(i, open(i, row.get(i)));
    }
    return row;
  }

  /** One value of a row. */
  public @Nullable ByteBuffer open(int position, @Nullable ByteBuffer stored) {
    return open(placements[position], stored);
  }

  private @Nullable ByteBuffer seal(CellPlacement placement, @Nullable ByteBuffer value) {
    if (value == null || placement instanceof CellPlacement.NoCell) {
      return value;
    } else if (placement instanceof CellPlacement.Cell cell) {
      return sealCell(cell.column(), value);
    }
    List<@Nullable ByteBuffer> sealed = new ArrayList<>();
    if (placement instanceof CellPlacement.CellList list) {
      Values.elements(list.type(), value).forEach(each -> sealed.add(seal(list.each(), each)));
      return Values.pack(sealed);
    }
    List<CellPlacement> parts = ((CellPlacement.CellTuple) placement).parts();
    for (ByteBuffer field : Values.fields(placement.type(), value)) {
      sealed.add(seal(parts.get(sealed.size()), field));
    }
    return Values.packFields(sealed);
  }

  private @Nullable ByteBuffer sealCell(ProtectedColumn column, @Nullable ByteBuffer value) {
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
    ByteBuffer cell = ciphers.of(column).seal(stored, summand);
    ciphers.sealing.stop(start);
    return cell;
  }

  private @Nullable ByteBuffer open(CellPlacement placement, @Nullable ByteBuffer stored) {
    if (placement instanceof CellPlacement.Cell cell) {
      return openCell(cell.column(), stored);
    } else if (placement instanceof CellPlacement.JsonCell cell) {
      return UTF_8.encode(Json.toJson(cell.column().type(), openCell(cell.column(), stored)));
    } else if (placement instanceof CellPlacement.JsonRow row) {
      return JsonCells.open(row.members(), requireNonNull(stored), this::open);
    }
    return stored;
  }

  @SuppressWarnings("UnusedException") // the message says it all
  private @Nullable ByteBuffer openCell(ProtectedColumn column, @Nullable ByteBuffer cell) {
    if (cell == null) {
      return null;
    }
    long start = ciphers.opening.start();
    try {
      ByteBuffer value = ciphers.of(column).open(cell);
      ciphers.opening.stop(start);
      return value;
    } catch (BlindsumException e) {
      throw new InvalidResultException(String.valueOf(e.getMessage()));
    }
  }
}
