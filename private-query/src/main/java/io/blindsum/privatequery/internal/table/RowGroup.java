package io.blindsum.privatequery.internal.table;

import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import java.util.List;
import java.util.Optional;

/**
 * The rows that agree on every GROUP BY column, before any filter. Immutable.
 *
 * @param key those columns' codes, where an empty one is null
 */
public record RowGroup(List<Optional<Long>> key, int rows) {
  public void write(MessageEncoder out) {
    out.list(key, code -> out.flag(code.isPresent()).number(code.orElse(0L))).integer(rows);
  }

  public static RowGroup read(MessageDecoder in) {
    return new RowGroup(
        in.list(Short.MAX_VALUE, () -> readCode(in)), in.integer(TableInfo.MOST_ROWS));
  }

  private static Optional<Long> readCode(MessageDecoder in) {
    boolean present = in.flag();
    long code = in.number();
    return present ? Optional.of(code) : Optional.empty();
  }
}
