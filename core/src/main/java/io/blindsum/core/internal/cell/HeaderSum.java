package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.scheme.SummandFormat;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The sum of some cells that have one header, as a {@link Folding} describes it. Not thread-safe.
 */
public final class HeaderSum {
  /** The ids of the cells, where the folding collects them. */
  public final IdRuns ids = new IdRuns();

  private final Folding.Operation operation;
  private final BigInteger modulus;
  private BigInteger value;
  private BigInteger tag = BigInteger.ZERO;
  private long count;

  /** Starts with no cell. Only a product uses the modulus. */
  public HeaderSum(Folding.Operation operation, BigInteger modulus) {
    this.operation = operation;
    this.modulus = modulus;
    this.value = operation == Folding.Operation.MULTIPLY_MODULO ? BigInteger.ONE : BigInteger.ZERO;
  }

  public long count() {
    return count;
  }

  /** Adds what so many cells have folded to. Their ids go to {@link #ids}. */
  public HeaderSum add(BigInteger values, BigInteger tags, long cells) {
    value =
        operation == Folding.Operation.MULTIPLY_MODULO
            ? value.multiply(values).mod(modulus)
            : value.add(values);
    tag = tag.add(tags);
    count += cells;
    return this;
  }

  /** Adds a cell of this format. */
  public void add(ByteBuffer stored, SummandFormat format) {
    byte[] cell = new byte[stored.remaining()];
    stored.get(stored.position(), cell);
    if (cell.length <= CellLayout.overhead(false, format)) {
      throw CellLayout.damaged();
    }
    int length = format.length();
    int start = cell.length - length;
    switch (operation) {
      case NATIVE_SUM -> add(new BigInteger(1, cell), BigInteger.ZERO, 1);
      case MULTIPLY_MODULO -> add(new BigInteger(1, cell, start, length), BigInteger.ZERO, 1);
      case ADD_WITH_IDS -> {
        ByteBuffer id = ByteBuffer.wrap(cell).position(CellHeader.LENGTH);
        ids.add(id.getLong(), id.getLong());
        int half = length / 2;
        add(new BigInteger(1, cell, start, half), new BigInteger(1, cell, start + half, half), 1);
      }
    }
  }

  public void merge(HeaderSum other) {
    other.ids.forEachRun(ids::add);
    add(other.value, other.tag, other.count);
  }

  /** A sum of no cells that can be merged with this one. */
  public HeaderSum newEmpty() {
    return new HeaderSum(operation, modulus);
  }

  /** The total times 10^scale. Throws {@link BlindsumException} if the sum is damaged. */
  public Summand decrypt(Folding folding) {
    if (folding instanceof Folding.AddWithIds additive) {
      return Summand.of(additive.decrypt(value, tag, ids, count));
    } else if (folding instanceof Folding.MultiplyModulo multiplicative) {
      return Summand.of(multiplicative.decrypt(value, count));
    }
    return ((Folding.NativeSum) folding).decrypt(value, count);
  }

  public void write(DataOutputStream out) throws IOException {
    for (BigInteger number : List.of(modulus, value, tag)) {
      byte[] bytes = number.toByteArray();
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.writeLong(count);
    LongStream.Builder runs = LongStream.builder();
    ids.forEachRun((high, low, length) -> runs.add(high).add(low).add(length));
    for (long field : runs.build().toArray()) {
      out.writeLong(field);
    }
  }

  /** Reads what {@link #write} wrote. Other bytes give a runtime exception. */
  public static HeaderSum read(Folding.Operation operation, ByteBuffer in) {
    HeaderSum sum =
        new HeaderSum(operation, readNumber(in)).add(readNumber(in), readNumber(in), in.getLong());
    while (operation == Folding.Operation.ADD_WITH_IDS && sum.ids.count() < sum.count) {
      sum.ids.add(in.getLong(), in.getLong(), in.getLong());
    }
    return sum;
  }

  private static BigInteger readNumber(ByteBuffer in) {
    int length = in.getInt();
    byte[] bytes = new byte[in.slice(in.position(), length).remaining()];
    in.get(bytes);
    return new BigInteger(1, bytes);
  }
}
