package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A value in CQL's bytes. A null has a type too, so evaluating over nulls finds result types. */
public record TypedValue(DataType type, @Nullable ByteBuffer bytes) {
  @Nullable Number number() {
    return NumberType.of(type).read(bytes);
  }
}
