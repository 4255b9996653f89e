package io.blindsum.proxy.internal.statement;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.engine.Invocation;
import io.blindsum.internal.engine.PreparedPlan;
import io.blindsum.internal.plan.BlobValues;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a client's, as the engine sees it.
 *
 * @param statement what the client has prepared, or null if it sent the text
 */
record ClientInvocation(
    String text,
    @Nullable ClientPrepared statement,
    List<@Nullable ByteBuffer> values,
    Map<String, @Nullable ByteBuffer> namedValues,
    RequestOptions options)
    implements Invocation {
  /** Puts values that have names in the order of the statement's variables. */
  static ClientInvocation bound(
      ClientPrepared statement,
      List<@Nullable ByteBuffer> given,
      Map<String, @Nullable ByteBuffer> named,
      RequestOptions options) {
    List<ResultColumn> variables = statement.variables;
    List<@Nullable ByteBuffer> values =
        named.isEmpty()
            ? given
            : variables.stream()
                .map(variable -> variable.name().asInternal())
                .filter(named::containsKey)
                .map(named::get)
                .toList();
    if (values.size() != variables.size()) {
      throw new Refusal(
          "Invalid amount of bind variables: %d markers but %d values"
              .formatted(variables.size(), values.size()));
    }
    return new ClientInvocation(statement.text, statement, values, Map.of(), options);
  }

  ClientInvocation with(RequestOptions other) {
    return new ClientInvocation(text, statement, values, namedValues, other);
  }

  @Override
  public @Nullable PreparedPlan prepared() {
    return statement == null ? null : statement.plan;
  }

  @Override
  public Attributes attributes() {
    return options.attributes();
  }

  @Override
  public Query unchanged() {
    ByteRow row = ByteRow.copyOf(values);
    return statement == null
        ? new Query.TextQuery(text, row, attributes())
        : new Query.BoundQuery(requireNonNull(statement.forwarded), row, attributes());
  }

  /** The protocol gives the values of a text no type, so they count as bytes. */
  @Override
  public boolean fits(BlobValues.BlobMarker marker, DataType expected) {
    return statement == null
        || BlobValues.fits(expected, statement.variables.get(marker.index()).type());
  }

  @Override
  public @Nullable ByteBuffer bytesOf(BlobValues.BlobMarker marker) {
    ByteBuffer value =
        marker.index() < values.size()
            ? values.get(marker.index())
            : namedValues.get(marker.name().asInternal());
    return ByteRow.isUnset(value) ? null : value;
  }

  /** Leaves out the text and the values. */
  @Override
  public String toString() {
    return "ClientInvocation";
  }
}
