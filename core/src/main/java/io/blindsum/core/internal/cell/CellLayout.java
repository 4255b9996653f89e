package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.SummandFormat;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a randomised cell lie.
 *
 * <pre>
 * header | stream | counter | author | [encapsulated key] | sealed copy | [MAC] | summand | trailer
 * </pre>
 *
 * The bracketed parts are in a writer keyring's cells only. The summand comes last so that cells of
 * any length line up when the server adds them as integers, and nothing before it carries into it.
 */
final class CellLayout {
  static final int STREAM = CellHeader.LENGTH;
  static final int STREAM_LENGTH = 12;
  static final int COUNTER = STREAM + STREAM_LENGTH;
  static final int AUTHOR = STREAM + CellHeader.ID_LENGTH;
  static final int ENCAPSULATED = AUTHOR + 1;
  static final int ENCAPSULATED_LENGTH = 32;
  static final int MAC_LENGTH = 16;

  static final byte BY_FULL_KEYRING = 0;
  static final byte BY_WRITER = 1;

  private CellLayout() {}

  static int sealedOffset(boolean byWriter) {
    return byWriter ? ENCAPSULATED + ENCAPSULATED_LENGTH : ENCAPSULATED;
  }

  static int sealedEnd(boolean byWriter, int summandOffset) {
    return byWriter ? summandOffset - MAC_LENGTH : summandOffset;
  }

  static int tailLength(@Nullable SummandFormat format) {
    return format == null ? 0 : format.length() + format.trailerLength();
  }

  /** All of a cell but its padded value. */
  static int overhead(boolean byWriter, @Nullable SummandFormat format) {
    return sealedOffset(byWriter)
        + Primitives.TAG_LENGTH
        + (byWriter ? MAC_LENGTH : 0)
        + tailLength(format);
  }

  static BlindsumException damaged() {
    return new BlindsumException(
        "the cell is damaged, or was written for another row, column or type");
  }
}
