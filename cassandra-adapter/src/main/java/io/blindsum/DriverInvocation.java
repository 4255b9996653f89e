package io.blindsum;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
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

/** A bound or simple statement of the driver's, as the engine sees it. */
sealed interface DriverInvocation extends Invocation {
  /** A bound statement, whose values are bytes already. */
  record OfBound(BoundStatement statement, PreparedPlan prepared, DriverContext context)
      implements DriverInvocation {
    @Override
    public String text() {
      return statement.getPreparedStatement().getQuery();
    }

    @Override
    public List<@Nullable ByteBuffer> values() {
      return statement.getValues();
    }

    @Override
    public Map<String, @Nullable ByteBuffer> namedValues() {
      return Map.of();
    }

    /** The statement may have been prepared when its column had another type. */
    @Override
    public boolean fits(BlobValues.BlobMarker marker, DataType expected) {
      return BlobValues.fits(expected, statement.getType(marker.index()));
    }

    @Override
    public @Nullable ByteBuffer bytesOf(BlobValues.BlobMarker marker) {
      return statement.getBytesUnsafe(marker.index());
    }

    @Override
    public Query unchanged() {
      return new Query.BoundQuery(
          new DriverPrepared(statement.getPreparedStatement()),
          ByteRow.copyOf(values()),
          attributes());
    }
  }

  /** A simple statement, whose values the driver encodes by their Java classes. */
  record OfSimple(SimpleStatement statement, DriverContext context) implements DriverInvocation {
    @Override
    public String text() {
      return statement.getQuery();
    }

    @Override
    public @Nullable PreparedPlan prepared() {
      return null;
    }

    @Override
    public List<@Nullable ByteBuffer> values() {
      return Conversions.encode(
          statement.getPositionalValues(),
          context.getCodecRegistry(),
          context.getProtocolVersion());
    }

    @Override
    public Map<String, @Nullable ByteBuffer> namedValues() {
      return Conversions.encode(
          statement.getNamedValues(), context.getCodecRegistry(), context.getProtocolVersion());
    }

    @Override
    public boolean fits(BlobValues.BlobMarker marker, DataType expected) {
      return fits(valueOf(marker), expected);
    }

    private boolean fits(@Nullable Object value, DataType expected) {
      if (value == null || value instanceof ByteBuffer) {
        return true;
      } else if (expected instanceof ListType list && value instanceof Collection<?> elements) {
        return elements.stream().allMatch(each -> fits(each, list.getElementType()));
      }
      return BlobValues.fits(expected, context.getCodecRegistry().codecFor(value).getCqlType());
    }

    @Override
    public @Nullable ByteBuffer bytesOf(BlobValues.BlobMarker marker) {
      Object value = valueOf(marker);
      return value == null
          ? null
          : context.getCodecRegistry().codecFor(value).encode(value, ProtocolVersion.DEFAULT);
    }

    private @Nullable Object valueOf(BlobValues.BlobMarker marker) {
      List<Object> positional = statement.getPositionalValues();
      return marker.index() < positional.size()
          ? positional.get(marker.index())
          : statement.getNamedValues().get(marker.name());
    }

    @Override
    public Query unchanged() {
      return new Query.TextQuery(text(), ByteRow.copyOf(values()), attributes());
    }
  }

  Statement<?> statement();

  DriverContext context();

  @Override
  default Attributes attributes() {
    return DriverStatements.attributesOf(statement(), context());
  }
}
