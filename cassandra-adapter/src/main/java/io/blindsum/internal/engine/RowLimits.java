package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A statement's LIMIT and PER PARTITION LIMIT, where the client applies them. */
record RowLimits(int total, int perPartition) {
  static RowLimits of(Command.Select select, Literals.Markers values) {
    return new RowLimits(limit(select.limit(), values), limit(select.perPartitionLimit(), values));
  }

  private static int limit(@Nullable Term term, Literals.Markers values) {
    ByteBuffer value =
        term == null ? ProtocolConstants.UNSET_VALUE : Literals.encode(term, DataTypes.INT, values);
    if (ByteRow.isUnset(value)) {
      return Integer.MAX_VALUE;
    }
    Number number = NumberType.INT.read(Values.canonical(DataTypes.INT, value));
    if (number == null || number.intValue() <= 0) {
      throw new Refusal("LIMIT must be strictly positive");
    }
    return number.intValue();
  }
}
