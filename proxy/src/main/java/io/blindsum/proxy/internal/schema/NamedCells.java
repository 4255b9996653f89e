package io.blindsum.proxy.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's values by the names of the columns that they come from, which may stand several times.
 */
record NamedCells(List<String> sources, List<@Nullable ByteBuffer> values) {
  /** The empty text if the value is null or missing. */
  String text(String column) {
    int position = sources.indexOf(column);
    ByteBuffer value = position < 0 ? null : values.get(position);
    return value == null ? "" : UTF_8.decode(value.duplicate()).toString();
  }

  void setText(String column, String text) {
    set(column, TypeCodecs.TEXT, text);
  }

  <T> void set(String column, TypeCodec<T> codec, T value) {
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).equals(column)) {
        values.set(i, codec.encode(value, ProtocolVersion.V4));
      }
    }
  }
}
