package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.EncryptedResultException;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.cell.ColumnCipher;
import io.blindsum.core.cell.Summand;
import io.blindsum.internal.aggregate.AggregateCall;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Summands;
import io.blindsum.internal.value.Values;
import io.blindsum.policy.ColumnPolicy;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns a column's CQL values into cells and back, and counts the work. Thread-safe. */
public final class Cells implements AggregateCall.Keys {
  private final CellEngine engine;
  private final SessionMetrics metrics;
  private final Map<String, ColumnCipher> ciphers = new ConcurrentHashMap<>();

  Cells(CellEngine engine, SessionMetrics metrics) {
    this.engine = engine;
    this.metrics = metrics;
  }

  /** Cells for work on a plain session, outside any wrapper. */
  public static Cells of(CellEngine engine, CqlSession session) {
    return new Cells(engine, new SessionMetrics(session, engine::ringDepth, () -> 0));
  }

  @Override
  public ColumnCipher cipher(ProtectedColumn column) {
    ColumnCipher found = ciphers.get(column.label());
    return found != null
        ? found
        : ciphers.computeIfAbsent(column.label(), label -> engine.column(column.spec()));
  }

  /**
   * The cell for a value, or null where a plain column would hold null.
   *
   * @throws BlindsumException if the column cannot hold the value
   */
  public @Nullable ByteBuffer seal(ProtectedColumn column, @Nullable ByteBuffer value) {
    long start = metrics.start();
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
    ByteBuffer cell = cipher(column).seal(stored, summand);
    metrics.sealed(start);
    return cell;
  }

  /**
   * The value in a cell.
   *
   * @throws EncryptedResultException if the cell does not open
   */
  @SuppressWarnings("UnusedException") // the driver drops causes, and the message says it all
  @Override
  public @Nullable ByteBuffer open(ProtectedColumn column, @Nullable ByteBuffer cell) {
    if (cell == null) {
      return null;
    }
    long start = metrics.start();
    ColumnCipher cipher = cipher(column);
    ByteBuffer value;
    try {
      value = cipher.open(cell);
    } catch (BlindsumException e) {
      throw new EncryptedResultException(String.valueOf(e.getMessage()));
    }
    metrics.opened(start);
    return value;
  }
}
