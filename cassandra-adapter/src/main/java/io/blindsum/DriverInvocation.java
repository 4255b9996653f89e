package io.blindsum;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.driver.DriverPrepared;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.engine.Invocation;
import io.blindsum.internal.engine.PreparedPlan;
import io.blindsum.internal.plan.BlobValues;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement of the driver's, as the engine sees it. A bound one has its values as bytes already,
 * and those of a simple one are encoded by their Java classes.
 *
 * @param bound the same statement if it is a bound one, and then it has a plan
 */
record DriverInvocation(
    Statement<?> statement,
    @Nullable BoundStatement bound,
    @Nullable PreparedPlan prepared,
    DriverContext context)
    implements Invocation {
  @Override
  public String text() {
    return bound != null ? bound.getPreparedStatement().getQuery() : simple().getQuery();
  }

  @Override
  public List<@Nullable ByteBuffer> values() {
    return bound != null
        ? bound.getValues()
        : Conversions.encode(
            simple().getPositionalValues(), codecs(), context.getProtocolVersion());
  }

  @Override
  public Map<String, @Nullable ByteBuffer> namedValues() {
    return bound != null
        ? Map.of()
        : Conversions.encode(simple().getNamedValues(), codecs(), context.getProtocolVersion());
  }

  @Override
  public Attributes attributes() {
    return DriverStatements.attributesOf(statement, context);
  }

  @Override
  public Query unchanged() {
    ByteRow values = ByteRow.copyOf(values());
    return bound != null
        ? new Query.BoundQuery(
            new DriverPrepared(bound.getPreparedStatement()), values, attributes())
        : new Query.TextQuery(text(), values, attributes());
  }

  /** A statement may have been prepared when its column had another type. */
  @Override
  public boolean fits(BlobValues.BlobMarker marker, DataType expected) {
    return bound != null
        ? BlobValues.fits(expected, bound.getType(marker.index()))
        : fits(objectOf(marker), expected);
  }

  private boolean fits(@Nullable Object value, DataType expected) {
    if (value == null || value instanceof ByteBuffer) {
      return true;
    } else if (expected instanceof ListType list && value instanceof Collection<?> elements) {
      return elements.stream().allMatch(each -> fits(each, list.getElementType()));
    }
    return BlobValues.fits(expected, codecs().codecFor(value).getCqlType());
  }

  @Override
  public @Nullable ByteBuffer bytesOf(BlobValues.BlobMarker marker) {
    if (bound != null) {
      return bound.getBytesUnsafe(marker.index());
    }
    Object value = objectOf(marker);
    return value == null ? null : codecs().codecFor(value).encode(value, ProtocolVersion.DEFAULT);
  }

  private @Nullable Object objectOf(BlobValues.BlobMarker marker) {
    List<Object> positional = simple().getPositionalValues();
    return marker.index() < positional.size()
        ? positional.get(marker.index())
        : simple().getNamedValues().get(marker.name());
  }

  private SimpleStatement simple() {
    return (SimpleStatement) statement;
  }

  private CodecRegistry codecs() {
    return context.getCodecRegistry();
  }
}
