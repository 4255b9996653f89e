package io.blindsum.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.TupleType;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import java.nio.ByteBuffer;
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
  /** The values that the application gave. */
  public interface GivenValues {
    /** Whether a marker's value has bytes wherever this type has a blob. */
    boolean fits(BlobMarker marker, DataType expected);

    @Nullable ByteBuffer bytesOf(BlobMarker marker);
  }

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

  /** Refuses a value that is not bytes. */
  public void check(GivenValues values) {
    for (int i = 0; i < markers.size(); i++) {
      BlobMarker marker = markers.get(i);
      if (marker.rule() instanceof Typed typed && !values.fits(marker, typed.type())) {
        throw notBytes(typed.label());
      } else if (marker.rule() instanceof JsonRule rule) {
        ByteBuffer json = values.bytesOf(marker);
        if (json != null) {
          rule.check(UTF_8.decode(json.duplicate()).toString());
        }
      }
    }
  }

  /** Whether the actual type has a blob wherever the expected one has. */
  public static boolean fits(DataType expected, DataType actual) {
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
