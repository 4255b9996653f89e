package io.blindsum.internal.rows;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's value in one row, as the server holds it.
 *
 * @param stamps one for a value in a single cell. A collection or user type that is not frozen has
 *     one for each element, or for each field that is not null
 */
public record StoredValue(ByteBuffer value, List<CellTimes> stamps) {
  boolean sameValue(@Nullable StoredValue other) {
    return other != null && value.equals(other.value);
  }

  public CellTimes newest() {
    return Collections.max(stamps, Comparator.comparingLong(CellTimes::writeTime));
  }
}
