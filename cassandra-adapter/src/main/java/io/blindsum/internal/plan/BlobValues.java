package io.blindsum.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bind markers of a statement whose values go to {@code blob} columns as they are, and so must
 * be bytes. Immutable.
 *
 * @param dependsOnConstants whether the statement passed only because of what a constant holds
 */
public record BlobValues(List<BlobMarker> markers, boolean dependsOnConstants) {
  static final BlobValues NONE = new BlobValues(List.of(), false);

  /** A marker, by its position and by the name that Cassandra gives it. */
  public record BlobMarker(int index, CqlIdentifier name, Rule rule) {
    static BlobMarker of(Term.Marker marker, String receiver, Rule rule) {
      CqlIdentifier name =
          Objects.requireNonNullElseGet(marker.name(), () -> CqlIdentifier.fromInternal(receiver));
      return new BlobMarker(marker.index(), name, rule);
    }
  }

  /** What a marker's value must be. */
  public sealed interface Rule {}

  /** A value with bytes wherever this type has a blob: itself, in a list or in a tuple. */
  record Typed(String label, DataType type) implements Rule {}

  /** JSON text, where a blob is a string of hexadecimal digits. */
  sealed interface JsonRule extends Rule {
    void check(String json);
  }

  record JsonValue(String label) implements JsonRule {
    @Override
    @SuppressWarnings("UnusedException") // the message says it all
    public void check(String json) {
      try {
        Json.fromJson(DataTypes.BLOB, json);
      } catch (InvalidValueException e) {
        throw notBytes(label);
      }
    }
  }

  /** The document of INSERT JSON, and the labels of its table's blobs. */
  record JsonDocument(QualifiedName table, Map<CqlIdentifier, String> blobs) implements JsonRule {
    @Override
    public void check(String json) {
      try {
        Json.members(json)
            .forEach(
                (key, value) ->
                    Optional.ofNullable(blobs.get(Json.identifier(key)))
                        .ifPresent(label -> new JsonValue(label).check(value)));
      } catch (InvalidValueException e) {
        throw Refusal.invalidValue("the JSON document for " + table, e);
      }
    }
  }

  static Refusal notBytes(String label) {
    return new Refusal(
        label
            + " is a blob on the server, and this client's policy does not encrypt it, so it takes"
            + " only bytes. If it is meant to be encrypted, add it to the policy. Otherwise give a"
            + " ByteBuffer, a 0x constant or a function such as textAsBlob");
  }

  /** Checks the values of a simple statement, which the driver encodes by their Java classes. */
  public void check(SimpleStatement statement, CodecRegistry codecs) {
    for (int i = 0; i < markers.size(); i++) {
      BlobMarker marker = markers.get(i);
      List<Object> positional = statement.getPositionalValues();
      Object value =
          marker.index() < positional.size()
              ? positional.get(marker.index())
              : statement.getNamedValues().get(marker.name());
      if (marker.rule() instanceof Typed typed && !fits(typed.type(), value, codecs)) {
        throw notBytes(typed.label());
      } else if (marker.rule() instanceof JsonRule rule && value != null) {
        checkJson(rule, codecs.codecFor(value).encode(value, ProtocolVersion.DEFAULT));
      }
    }
  }

  /** Checks a bound statement. It may have been prepared when its column had another type. */
  public void check(BoundStatement statement) {
    for (int i = 0; i < markers.size(); i++) {
      BlobMarker marker = markers.get(i);
      if (marker.rule() instanceof JsonRule rule) {
        checkJson(rule, statement.getBytesUnsafe(marker.index()));
      } else if (marker.rule() instanceof Typed typed
          && !fits(typed.type(), statement.getType(marker.index()))) {
        throw notBytes(typed.label());
      }
    }
  }

  private static void checkJson(JsonRule rule, @Nullable ByteBuffer json) {
    if (json != null) {
      rule.check(UTF_8.decode(json.duplicate()).toString());
    }
  }

  private static boolean fits(DataType expected, @Nullable Object value, CodecRegistry codecs) {
    if (value == null || value instanceof ByteBuffer) {
      return true;
    } else if (expected instanceof ListType list && value instanceof Collection<?> elements) {
      return elements.stream().allMatch(each -> fits(list.getElementType(), each, codecs));
    }
    return fits(expected, codecs.codecFor(value).getCqlType());
  }

  private static boolean fits(DataType expected, DataType actual) {
    if (expected instanceof ListType list) {
      return actual instanceof ListType other
          && fits(list.getElementType(), other.getElementType());
    } else if (expected instanceof TupleType tuple) {
      List<DataType> parts = tuple.getComponentTypes();
      return actual instanceof TupleType other
          && IntStream.range(0, Math.min(parts.size(), other.getComponentTypes().size()))
              .allMatch(i -> fits(parts.get(i), other.getComponentTypes().get(i)));
    }
    return !expected.equals(DataTypes.BLOB) || actual.equals(DataTypes.BLOB);
  }
}
