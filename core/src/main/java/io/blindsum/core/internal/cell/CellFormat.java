package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Option;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SummandFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a column's cells, which follows from its specification with no key. Immutable.
 *
 * @param summand the format of its summands, or null if it has none
 */
public record CellFormat(ColumnSpec spec, @Nullable SummandFormat summand) {
  private static final int MOST_SCALE = 255;

  /** Throws {@link BlindsumException} for an unknown name or an impossible combination. */
  public static CellFormat of(ColumnSpec spec) {
    try {
      checkShape(spec);
      checkOptions(spec);
      return new CellFormat(
          spec,
          spec.scheme()
              .map(name -> Schemes.named(name).format(spec.options(), spec.vectorLength()))
              .orElse(null));
    } catch (BlindsumException e) {
      throw failure(spec, e);
    }
  }

  /** Whether making a cell may take milliseconds. */
  public boolean isSlow() {
    return summand != null && (summand.isSlow() || !spec.encoder().equals(ColumnSpec.DIRECT));
  }

  /** The size of the cell for a value of this many bytes. A writer keyring adds 48. */
  public int cellSize(int valueLength) {
    int padded = paddedLength(valueLength);
    return padded
        + (spec.isEquality()
            ? CellHeader.LENGTH + Primitives.TAG_LENGTH
            : CellLayout.overhead(false, summand));
  }

  /** The same, or the size under a key version of cell format 1 if that is more. */
  public int largestCellSize(int valueLength) {
    SummandFormat first = summand == null ? null : summand.inFirstCellFormat();
    return cellSize(valueLength)
        + Math.max(0, CellLayout.tailLength(first) - CellLayout.tailLength(summand));
  }

  /** Refuses a summand of the wrong shape or past the scheme's limit, as sealing it would. */
  public void checkSummand(@Nullable Summand value) {
    int length = spec.vectorLength();
    if (summand == null) {
      return;
    } else if (value == null || value.vectorLength() != length) {
      throw failure(
          spec,
          new BlindsumException(
              "the value must be "
                  + (length == 0 ? "a number" : "a vector of " + length + " numbers")));
    } else if (!value.isVector() && value.integer().abs().bitLength() > summand.limitBits()) {
      throw failure(
          spec,
          new BlindsumException(
              "the value is too large to sum safely: times 10^%d, its magnitude must be below 2^%d under %s"
                  .formatted(spec.scale(), summand.limitBits(), spec.scheme().orElseThrow())));
    }
  }

  int paddedLength(int valueLength) {
    int fixed = spec.fixedLength();
    if (fixed != 0 && valueLength > fixed) {
      throw new BlindsumException(
          "the value is longer than the " + fixed + " bytes that the column pads to");
    }
    return fixed == 0 ? Padding.roundedLength(valueLength) : fixed + 1;
  }

  /** The end of the associated data in each of a column's cells. */
  static byte[] binding(ColumnSpec spec) {
    return (spec.cqlType() + "\0" + spec.context()).getBytes(UTF_8);
  }

  /** The same failure, with the column's name. */
  public static BlindsumException failure(ColumnSpec spec, BlindsumException cause) {
    return new BlindsumException("Column " + spec.context() + ": " + cause.getMessage(), cause);
  }

  private static void checkShape(ColumnSpec spec) {
    if (spec.isSummable() && spec.isEquality()) {
      throw new BlindsumException("an equality column cannot be summable");
    } else if (spec.scale() < 0 || spec.scale() > MOST_SCALE) {
      throw new BlindsumException("scale must be from 0 to " + MOST_SCALE);
    } else if (spec.vectorLength() != 0 && !spec.isSummable()) {
      throw new BlindsumException("only a summable column takes a vector length");
    } else if (spec.vectorLength() != 0 && !spec.encoder().equals(ColumnSpec.DIRECT)) {
      throw new BlindsumException("a vector takes the encoder direct, not " + spec.encoder());
    }
  }

  private static void checkOptions(ColumnSpec spec) {
    List<Option<?>> known = new ArrayList<>();
    String subject = "a column that is not summable";
    if (spec.scheme().isPresent()) {
      subject = "scheme " + spec.scheme().get() + " with encoder " + spec.encoder();
      known.addAll(Schemes.named(spec.scheme().get()).options());
      known.addAll(EncoderProvider.named(spec.encoder()).options());
      known.forEach(option -> option.read(spec.options()));
      EncoderProvider.named(spec.encoder()).check(spec.options());
    }
    List<String> names = known.stream().map(Option::name).distinct().sorted().toList();
    for (String name : new TreeSet<>(spec.options().keySet())) {
      if (!names.contains(name)) {
        throw new BlindsumException(
            "option %s does not apply to %s, which takes %s"
                .formatted(name, subject, names.isEmpty() ? "none" : String.join(", ", names)));
      }
    }
  }
}
