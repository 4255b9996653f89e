package io.blindsum.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.SumTooLargeException;
import io.blindsum.core.sum.PartialSum;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One group's partial sum, or the reason why a value could not be added to it. An executor does not
 * know the column, so the reason travels to the driver, which names it. Not thread-safe.
 *
 * <p>Spark stores it as a bean with the one property {@code bytes}.
 */
public final class SumBuffer {
  /** Starts the bytes of a reason. Neither a partial sum nor an application's blob starts so. */
  private static final String FAULT_MARKER = "\0blindsum-fault:";

  private static final int LONGEST_FAULT = 300;

  private PartialSum sum;
  private @Nullable String fault;

  /** Spark calls this, and then {@link #setBytes}. */
  public SumBuffer() {
    this(new PartialSum());
  }

  SumBuffer(PartialSum sum) {
    this.sum = sum;
  }

  /** Reads a result of the aggregate, and throws its fault if it has one. */
  static PartialSum read(byte[] bytes) {
    SumBuffer buffer = new SumBuffer();
    buffer.setBytes(bytes);
    if (buffer.fault != null) {
      throw new BlindsumException(buffer.fault);
    }
    return buffer.sum;
  }

  void add(byte[] cell) {
    if (fault != null) {
      return;
    }
    try {
      sum.add(ByteBuffer.wrap(cell));
    } catch (SumTooLargeException e) {
      throw e; // It ends the job at once, and holds for any column.
    } catch (BlindsumException e) {
      fault = String.valueOf(e.getMessage());
    }
  }

  void merge(SumBuffer other) {
    if (fault == null) {
      fault = other.fault;
      sum.merge(other.sum);
    }
  }

  boolean hasNothing() {
    return fault == null && sum.count() == 0;
  }

  public byte[] getBytes() {
    return fault == null ? sum.toBytes() : (FAULT_MARKER + fault).getBytes(UTF_8);
  }

  public void setBytes(byte[] bytes) {
    int length = FAULT_MARKER.length();
    if (bytes.length >= length && new String(bytes, 0, length, UTF_8).equals(FAULT_MARKER)) {
      // It comes from another machine, and goes into the driver's log.
      fault =
          new String(bytes, length, Math.min(bytes.length - length, LONGEST_FAULT), UTF_8)
              .replaceAll("[^ -~]", "?");
    } else {
      sum = PartialSum.fromBytes(bytes);
    }
  }
}
