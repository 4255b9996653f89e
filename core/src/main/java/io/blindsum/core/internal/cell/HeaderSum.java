package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.IdRuns;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.SumTooLargeException;
import io.blindsum.core.scheme.SummandFormat;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The sum of some cells that have one header, as a {@link Folding} describes it. Not thread-safe.
 */
public final class HeaderSum {
  private static final int MOST_FACTORS = 65_536;

  /** The ids of the cells, where the folding collects them. */
  public final IdRuns ids = new IdRuns();

  private final Folding.Operation operation;

  /** A product's factors, for as long as it has no modulus. */
  private final List<BigInteger> factors = new ArrayList<>();

  private BigInteger modulus;
  private BigInteger value;
  private BigInteger tag = BigInteger.ZERO;
  private long count;

  /** Starts with no cell. Only a product uses the modulus, which is zero if it is not known. */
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
    if (operation == Folding.Operation.MULTIPLY_MODULO) {
      multiply(values);
    } else {
      value = value.add(values);
    }
    tag = tag.add(tags);
    count += cells;
    return this;
  }

  private void multiply(BigInteger factor) {
    if (modulus.signum() != 0) {
      value = value.multiply(factor).mod(modulus);
    } else if (!factor.equals(BigInteger.ONE)) {
      if (factors.size() == MOST_FACTORS) {
        throw new SumTooLargeException(
            "Without their public key, a sum holds at most %d Paillier cells. Start it with PartialSum.withPublicKeys, or in Spark call BlindSums.sharePublicKeys"
                .formatted(MOST_FACTORS));
      }
      factors.add(factor);
    }
  }

  private void learnModulus(BigInteger known) {
    if (modulus.signum() == 0 && known.signum() != 0) {
      modulus = known;
      factors.forEach(this::multiply);
      factors.clear();
    }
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
    learnModulus(other.modulus);
    other.factors.forEach(this::multiply);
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
      learnModulus(multiplicative.modulus());
      return Summand.of(multiplicative.decrypt(value, count));
    }
    return ((Folding.NativeSum) folding).decrypt(value, count);
  }

  public void write(DataOutputStream out) throws IOException {
    for (BigInteger number : List.of(modulus, value, tag)) {
      writeNumber(out, number);
    }
    out.writeLong(count);
    out.writeInt(factors.size());
    for (BigInteger factor : factors) {
      writeNumber(out, factor);
    }
    out.write(IdRunsFormat.write(ids));
  }

  /** Reads what {@link #write} wrote. Other bytes give a runtime exception. */
  public static HeaderSum read(SummandFormat format, ByteBuffer in) {
    Folding.Operation operation = format.operation();
    boolean product = operation == Folding.Operation.MULTIPLY_MODULO;
    // Multiplying takes more than linear time, so a product's numbers have a longest length.
    int longest = product ? format.length() + 1 : Integer.MAX_VALUE;
    HeaderSum sum =
        new HeaderSum(operation, readNumber(in, longest))
            .add(readNumber(in, longest), readNumber(in, longest), in.getLong());
    int factors = in.getInt();
    boolean keepsFactors = product && sum.modulus.signum() == 0;
    if (sum.count < 0 || sum.count > format.maxCells() || (factors != 0 && !keepsFactors)) {
      throw new IllegalArgumentException("No cells add up to this");
    }
    for (int left = factors; left > 0; left--) {
      sum.multiply(readNumber(in, longest));
    }
    if (operation == Folding.Operation.ADD_WITH_IDS) {
      IdRunsFormat.read(in, sum.count, sum.ids);
    }
    return sum;
  }

  private static void writeNumber(DataOutputStream out, BigInteger number) throws IOException {
    byte[] bytes = number.toByteArray();
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static BigInteger readNumber(ByteBuffer in, int longest) {
    int length = in.getInt();
    if (length > longest) {
      throw new IllegalArgumentException("A number is too long");
    }
    byte[] bytes = new byte[in.slice(in.position(), length).remaining()];
    in.get(bytes);
    return new BigInteger(1, bytes);
  }
}
