package io.blindsum.internal.value;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of Cassandra's built-in functions that the client can evaluate in its place. Those that tell
 * the time read the client's clock.
 *
 * @param parameterChoices the types that its one argument may have; empty if it takes none
 */
public record NativeFunction(DataType result, List<DataType> parameterChoices, Body body) {
  /** Marks the node of a time UUID as made up. */
  private static final long MULTICAST = 1L << 40;

  /** Computes the result from an argument that is valid and not null. */
  public interface Body {
    @Nullable ByteBuffer apply(DataType type, ByteBuffer argument);
  }

  /** Finds a function by its lower-case name without underscores. */
  public static Optional<NativeFunction> find(String name, DataType receiver) {
    if (name.startsWith("blobas")) {
      return convertible(name.substring("blobas".length())).map(NativeFunction::fromBlob);
    } else if (name.endsWith("asblob")) {
      return convertible(name.substring(0, name.length() - "asblob".length()))
          .map(type -> new NativeFunction(DataTypes.BLOB, List.of(type), (from, value) -> value));
    }
    return Optional.ofNullable(
        switch (name) {
          case "fromjson" ->
              new NativeFunction(
                  receiver,
                  List.of(DataTypes.TEXT),
                  (text, json) ->
                      Json.fromJson(
                          receiver, requireNonNull(ValueText.CASSANDRA.text(text, json))));
          case "uuid" ->
              generator(
                  DataTypes.UUID,
                  () ->
                      Scalars.of(
                          new UUID(
                              (Primitives.RANDOM.nextLong() & ~0xf000L) | 0x4000L, randomHalf())));
          case "now", "currenttimeuuid" ->
              generator(
                  DataTypes.TIMEUUID,
                  () ->
                      Scalars.of(
                          new UUID(
                              Uuids.timeBased().getMostSignificantBits(),
                              randomHalf() | MULTICAST)));
          case "currenttimestamp" -> clock(DataTypes.TIMESTAMP, NativeFunction::bigint);
          case "currentdate" -> clock(DataTypes.DATE, Temporals::dateAt);
          case "currenttime" ->
              clock(DataTypes.TIME, now -> bigint(now % Temporals.MILLIS_PER_DAY * 1_000_000));
          case "todate" ->
              conversion(
                  DataTypes.DATE, Temporals::dateAt, DataTypes.TIMEUUID, DataTypes.TIMESTAMP);
          case "totimestamp" ->
              conversion(
                  DataTypes.TIMESTAMP, NativeFunction::bigint, DataTypes.TIMEUUID, DataTypes.DATE);
          case "tounixtimestamp" ->
              conversion(
                  DataTypes.BIGINT,
                  NativeFunction::bigint,
                  DataTypes.TIMEUUID,
                  DataTypes.TIMESTAMP,
                  DataTypes.DATE);
          case "mintimeuuid" ->
              conversion(
                  DataTypes.TIMEUUID, time -> Scalars.of(Uuids.startOf(time)), DataTypes.TIMESTAMP);
          case "maxtimeuuid" ->
              conversion(
                  DataTypes.TIMEUUID, time -> Scalars.of(Uuids.endOf(time)), DataTypes.TIMESTAMP);
          default -> null;
        });
  }

  /**
   * A UUID's variant, and random bits. The driver's own would be the same in two clones of a JVM.
   */
  private static long randomHalf() {
    return (Primitives.RANDOM.nextLong() >>> 2) | Long.MIN_VALUE;
  }

  private static Optional<DataType> convertible(String typeName) {
    return CqlTypes.nativeType(typeName).filter(type -> !type.equals(DataTypes.BLOB));
  }

  private static NativeFunction fromBlob(DataType type) {
    return new NativeFunction(
        type, List.of(DataTypes.BLOB), (blob, value) -> Values.canonical(type, value));
  }

  private static NativeFunction generator(DataType result, Supplier<ByteBuffer> next) {
    return new NativeFunction(result, List.of(), (type, none) -> next.get());
  }

  private static NativeFunction clock(DataType result, LongFunction<ByteBuffer> fromMillis) {
    return generator(result, () -> fromMillis.apply(System.currentTimeMillis()));
  }

  private static NativeFunction conversion(
      DataType result, LongFunction<ByteBuffer> fromMillis, DataType... choices) {
    return new NativeFunction(
        result,
        List.of(choices),
        (type, value) ->
            value.hasRemaining() ? fromMillis.apply(Temporals.millis(type, value)) : null);
  }

  private static ByteBuffer bigint(long value) {
    return Numbers.of(value, Long.BYTES);
  }
}
