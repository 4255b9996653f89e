package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the routing key that an application made from plain values. It is never sent. */
final class RoutingKeys {
  private RoutingKeys() {}

  /**
   * The key of the partition that holds the cells, or null if {@code key} is none of this table.
   */
  static @Nullable ByteBuffer encrypt(@Nullable ByteBuffer key, ProtectedTable table, Cells cells) {
    if (key == null) {
      return null;
    }
    List<CqlIdentifier> names = table.schema().partitionKey();
    ByteBuffer rest = key.duplicate();
    ByteBuffer[] components = new ByteBuffer[names.size()];
    for (int i = 0; i < components.length; i++) {
      ByteBuffer component = components.length == 1 ? rest : nextComponent(rest);
      ProtectedColumn column = table.encrypted().get(names.get(i));
      try {
        component = column == null ? component : cells.seal(column, component);
      } catch (BlindsumException notOfTheColumnsType) {
        return null;
      }
      if (component == null) {
        return null;
      }
      components[i] = component;
    }
    return SimpleStatement.newInstance("").setRoutingKey(components).getRoutingKey();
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
