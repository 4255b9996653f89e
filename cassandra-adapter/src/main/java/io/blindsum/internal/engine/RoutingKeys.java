package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the routing key that an application made from plain values. It is never sent. */
final class RoutingKeys {
  private RoutingKeys() {}

  /** The partition key as it is stored. It has a null if {@code key} is none of this table. */
  static List<@Nullable ByteBuffer> seal(
      @Nullable ByteBuffer key, ProtectedTable table, ColumnCiphers ciphers) {
    List<CqlIdentifier> names = table.schema().partitionKey();
    ByteRow components = new ByteRow(new ByteBuffer[names.size()]);
    ByteBuffer rest = key == null ? null : key.duplicate();
    for (int i = 0; rest != null && i < names.size(); i++) {
      components.set(i, names.size() == 1 ? rest : nextComponent(rest));
    }
    try {
      return ciphers.keyCodec(names.stream().map(table.encrypted()::get)).seal(components).asList();
    } catch (BlindsumException notOfTheColumnsType) {
      return Collections.singletonList(null);
    }
  }

  /** Each component of a composite key has a 16-bit length before it and a zero byte after it. */
  private static @Nullable ByteBuffer nextComponent(ByteBuffer rest) {
    int length = rest.remaining() < 2 ? 0 : Short.toUnsignedInt(rest.getShort());
    if (rest.remaining() <= length) {
      return null;
    }
    ByteBuffer component = rest.slice(rest.position(), length);
    rest.position(rest.position() + length + 1);
    return component;
  }
}
