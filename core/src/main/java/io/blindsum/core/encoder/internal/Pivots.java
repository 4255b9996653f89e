package io.blindsum.core.encoder.internal;

import static java.util.stream.Collectors.toMap;

import io.blindsum.core.encoder.PivotPlacement;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The encrypted pivots for values of one sign. Thread-safe: each placement is an immutable map. */
final class Pivots<C> {
  private static final int SAMPLE_SIZE = 256;

  private final Function<BigInteger, C> encryption;
  private final int count;
  private final List<BigInteger> sample = new ArrayList<>();
  private volatile NavigableMap<BigInteger, C> placed = new TreeMap<>();
  private volatile int coveredBits = -1;
  private volatile boolean sampling;

  Pivots(Function<BigInteger, C> encryption, int count, PivotPlacement placement) {
    this.encryption = encryption;
    this.count = count;
    this.sampling = placement == PivotPlacement.QUANTILE;
  }

  /** Every position that even placement gives a pivot for 64-bit numbers, narrowest range first. */
  static Stream<BigInteger> evenPositions(int count) {
    return IntStream.rangeClosed(0, Long.SIZE)
        .boxed()
        .flatMap(bits -> IntStream.range(0, count).mapToObj(i -> evenPosition(i, count, bits)))
        .distinct();
  }

  private static BigInteger evenPosition(int index, int count, int bits) {
    return BigInteger.valueOf(index).shiftLeft(bits).divide(BigInteger.valueOf(count));
  }

  /** The largest pivot that is at most the magnitude. Zero is always a pivot. */
  Map.Entry<BigInteger, C> floor(BigInteger magnitude) {
    if (sampling || magnitude.bitLength() > coveredBits) {
      adapt(magnitude);
    }
    return Objects.requireNonNull(placed.floorEntry(magnitude));
  }

  private synchronized void adapt(BigInteger magnitude) {
    if (sampling) {
      sample.add(magnitude);
    }
    if (sample.size() == SAMPLE_SIZE) {
      Collections.sort(sample);
      place(i -> i == 0 ? BigInteger.ZERO : sample.get(i * SAMPLE_SIZE / count));
      sample.clear();
      coveredBits = Integer.MAX_VALUE; // From here on, nuances cover what lies past the last pivot.
      sampling = false;
    } else if (magnitude.bitLength() > coveredBits) {
      int bits = magnitude.bitLength();
      place(i -> evenPosition(i, count, bits));
      coveredBits = bits;
    }
  }

  /** Keeps the encryptions of pivots that stay. */
  private void place(IntFunction<BigInteger> position) {
    NavigableMap<BigInteger, C> old = placed;
    List<BigInteger> positions = IntStream.range(0, count).mapToObj(position).distinct().toList();
    Function<BigInteger, C> entry =
        at -> Objects.requireNonNullElseGet(old.get(at), () -> encryption.apply(at));
    placed = new TreeMap<>(positions.parallelStream().collect(toMap(at -> at, entry)));
  }
}
