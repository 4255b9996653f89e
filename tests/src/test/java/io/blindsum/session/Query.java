package io.blindsum.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatementBuilder;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A generated statement: its text, its values, and the way in which those are passed. */
final class Query {
  enum Binding {
    LITERALS,
    POSITIONAL,
    NAMED,
    PREPARED,
    PREPARED_NAMED
  }

  private record Value(DataType type, ByteBuffer bytes, boolean unset, boolean exact) {}

  private final Binding binding;
  private final List<Value> values = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  Query(Binding binding) {
    this.binding = binding;
  }

  Query add(String piece) {
    text.append(piece);
    return this;
  }

  /** Adds a value, which may be null, as a literal or as a marker. */
  Query add(DataType type, ByteBuffer bytes) {
    return binding == Binding.LITERALS
        ? add(RandomValues.literal(type, bytes))
        : addMarker(new Value(type, bytes, false, false));
  }

  /** Adds a value whose very bytes must arrive, where a codec or a literal would respell them. */
  Query addExact(DataType type, ByteBuffer bytes) {
    if (hasMarkers()) {
      return addMarker(new Value(type, bytes, false, true));
    }
    boolean respelt = !RandomValues.encode(type, RandomValues.decode(type, bytes)).equals(bytes);
    return respelt && RandomValues.SCALAR_TYPES.contains(type.asCql(false, false))
        ? add("blobAs" + type.asCql(false, false) + "(" + ByteUtils.toHexString(bytes) + ")")
        : add(type, bytes);
  }

  /** Adds a marker that is left unset if the statement is prepared, and null otherwise. */
  Query addUnset(DataType type) {
    return isPrepared() ? addMarker(new Value(type, null, true, false)) : add(type, null);
  }

  boolean namesMarkers() {
    return binding == Binding.NAMED || binding == Binding.PREPARED_NAMED;
  }

  boolean isSelect() {
    return text.indexOf("SELECT") == 0;
  }

  boolean hasMarkers() {
    return binding != Binding.LITERALS;
  }

  /** Builds the statement for one session. Prepared values go through the types it reports. */
  BatchableStatement<?> statement(CqlSession session) {
    if (!isPrepared()) {
      SimpleStatementBuilder simple = SimpleStatement.builder(text.toString());
      for (int i = 0; i < values.size(); i++) {
        Value given = values.get(i);
        Object value =
            given.exact() ? given.bytes() : RandomValues.decode(given.type(), given.bytes());
        simple =
            binding == Binding.NAMED
                ? simple.addNamedValue("v" + i, value)
                : simple.addPositionalValue(value);
      }
      return simple.build();
    }
    BoundStatement bound = session.prepare(text.toString()).bind();
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).unset()) {
        int index = binding == Binding.PREPARED ? i : bound.firstIndexOf("v" + i);
        DataType type = bound.getType(index);
        Object value = RandomValues.decode(type, values.get(i).bytes());
        bound =
            values.get(i).exact()
                ? bound.setBytesUnsafe(index, values.get(i).bytes())
                : bound.set(index, value, bound.codecRegistry().<Object>codecFor(type));
      }
    }
    return bound;
  }

  boolean isPrepared() {
    return binding == Binding.PREPARED || binding == Binding.PREPARED_NAMED;
  }

  private Query addMarker(Value value) {
    add(namesMarkers() ? ":v" + values.size() : "?");
    values.add(value);
    return this;
  }

  @Override
  public String toString() {
    return values.stream()
        .map(value -> value.unset() ? "unset" : RandomValues.literal(value.type(), value.bytes()))
        .collect(joining(", ", binding + " " + text + " with [", "]"));
  }
}
