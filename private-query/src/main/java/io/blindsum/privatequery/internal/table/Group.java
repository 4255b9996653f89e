package io.blindsum.privatequery.internal.table;

import io.blindsum.privatequery.internal.wire.Decoder;
import io.blindsum.privatequery.internal.wire.Encoder;
import java.util.List;
import java.util.Optional;

/**
 * The rows that agree on every GROUP BY column, before any filter. Immutable.
 *
 * @param key those columns' codes, where an empty one is null
 */
public record Group(List<Optional<Long>> key, int rows) {
  public void write(Encoder out) {
    out.list(key, code -> out.flag(code.isPresent()).number(code.orElse(0L))).integer(rows);
  }

  public static Group read(Decoder in) {
    return new Group(in.list(Short.MAX_VALUE, () -> readCode(in)), in.integer(TableInfo.MOST_ROWS));
  }

  private static Optional<Long> readCode(Decoder in) {
    boolean present = in.flag();
    long code = in.number();
    return present ? Optional.of(code) : Optional.empty();
  }
}
