package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.UNSET_VALUE;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a result, or a statement's values, each in CQL's bytes. Not thread-safe. */
public final class ByteRow {
  private final @Nullable ByteBuffer[] values;

  /** Takes the array, and does not copy it. */
  public ByteRow(@Nullable ByteBuffer... values) {
    this.values = values;
  }

  public static ByteRow copyOf(List<? extends @Nullable ByteBuffer> values) {
    return new ByteRow(values.toArray(ByteBuffer[]::new));
  }

  @SuppressWarnings("ReferenceEquality") // the protocol's marker for "unset" is one empty buffer
  public static boolean isUnset(@Nullable ByteBuffer value) {
    return value == UNSET_VALUE;
  }

  public static ByteBuffer bytesOf(long value) {
    return Numbers.of(value, Long.BYTES);
  }

  public static ByteBuffer bytesOf(int value) {
    return Numbers.of(value, Integer.BYTES);
  }

  /** The length of some values together. */
  public static long bytesIn(Iterable<? extends @Nullable ByteBuffer> values) {
    long bytes = 0;
    for (ByteBuffer value : values) {
      bytes += value == null ? 0 : value.remaining();
    }
    return bytes;
  }

  public int size() {
    return values.length;
  }

  public @Nullable ByteBuffer get(int index) {
    return values[index];
  }

  /** A value that is not null, as a Java object. */
  public <T> T get(int index, TypeCodec<T> codec) {
    return requireNonNull(codec.decode(values[index], ProtocolVersion.DEFAULT));
  }

  public long getLong(int index) {
    return TypeCodecs.BIGINT.decodePrimitive(values[index], ProtocolVersion.DEFAULT);
  }

  public void set(int index, @Nullable ByteBuffer value) {
    values[index] = value;
  }

  /** The row's own array. */
  public @Nullable ByteBuffer[] array() {
    return values;
  }

  /** A view of the row. */
  public List<@Nullable ByteBuffer> asList() {
    return Arrays.asList(values);
  }
}
