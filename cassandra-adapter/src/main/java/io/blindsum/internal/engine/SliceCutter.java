package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds evenly spaced cuts in a slice, from one pass over the values of its next clustering column.
 * It works for every type, since it only repeats values that the server sent. Not thread-safe.
 */
final class SliceCutter {
  private static final int MOST_CUTS = 16;

  /** Fewer than one sum of lattice cells may cover. */
  private static final long MOST_ROWS = 1 << 14;

  private final Split.Slice slice;
  private final DataType type;
  private final boolean descending;
  private final boolean takesBounds;
  private List<ByteBuffer> cuts = new ArrayList<>();
  private @Nullable ByteBuffer previous;
  private long stride = 1;
  private long sinceCut;

  /** If the column does not take bounds, as under IN, each of its values becomes a piece. */
  SliceCutter(Split.Slice slice, DataType type, boolean descending, boolean takesBounds) {
    this.slice = slice;
    this.type = type;
    this.descending = descending;
    this.takesBounds = takesBounds;
  }

  /** Takes the next row's value, which is null if the partition has only static columns. */
  void see(@Nullable ByteBuffer value) {
    if (previous != null
        && value != null
        && sinceCut >= stride
        && Values.compare(type, value, previous) != 0) {
      // A piece includes its greatest value, so a cut is the lesser of the two beside it.
      ByteBuffer cut = descending && takesBounds ? value : previous;
      cuts.add(ByteBuffer.allocate(cut.remaining()).put(cut.duplicate()).flip());
      sinceCut = 0;
      if (takesBounds && cuts.size() == MOST_CUTS && stride < MOST_ROWS) {
        thin();
      }
    }
    previous = value;
    sinceCut++;
  }

  private void thin() {
    List<ByteBuffer> kept = new ArrayList<>();
    for (int i = 1; i < cuts.size(); i += 2) {
      kept.add(cuts.get(i));
    }
    cuts = kept;
    stride *= 2;
  }

  /** The pieces in the order of the rows. With one value only, one piece that fixes the column. */
  List<Split> pieces() {
    List<Split> pieces = new ArrayList<>();
    if (previous == null) {
      return pieces;
    } else if (cuts.isEmpty() || !takesBounds) {
      cuts.forEach(value -> pieces.add(fixedAt(value)));
      pieces.add(fixedAt(previous));
      return pieces;
    }
    ByteBuffer after = slice.after();
    for (int i = 0; i < cuts.size(); i++) {
      ByteBuffer cut = cuts.get(descending ? cuts.size() - 1 - i : i);
      pieces.add(new Split.Slice(slice.partition(), slice.prefix(), after, cut));
      after = cut;
    }
    pieces.add(new Split.Slice(slice.partition(), slice.prefix(), after, slice.through()));
    if (descending) {
      Collections.reverse(pieces);
    }
    return pieces;
  }

  private Split fixedAt(ByteBuffer value) {
    List<ByteBuffer> prefix = new ArrayList<>(slice.prefix());
    prefix.add(value);
    return new Split.Slice(slice.partition(), prefix, null, null);
  }
}
