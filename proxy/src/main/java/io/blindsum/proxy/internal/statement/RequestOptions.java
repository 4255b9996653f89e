package io.blindsum.proxy.internal.statement;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import io.blindsum.internal.backend.Attributes;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a client wants a request run.
 *
 * @param pageSize {@link #UNPAGED} if it wants all rows at once
 */
record RequestOptions(
    Login login,
    @Nullable CqlIdentifier keyspace,
    int consistency,
    int serialConsistency,
    long timestamp,
    int pageSize,
    @Nullable ByteBuffer pagingState,
    boolean tracing,
    Map<String, ByteBuffer> payload) {
  static final int UNPAGED = Integer.MAX_VALUE;

  static RequestOptions of(
      Login login, @Nullable CqlIdentifier keyspace, Frame frame, QueryOptions options) {
    return new RequestOptions(
        login,
        keyspace,
        options.consistency,
        options.serialConsistency,
        options.defaultTimestamp,
        options.pageSize > 0 ? options.pageSize : UNPAGED,
        options.pagingState,
        frame.tracing,
        frame.customPayload);
  }

  static RequestOptions of(
      Login login, @Nullable CqlIdentifier keyspace, Frame frame, Batch batch) {
    return new RequestOptions(
        login,
        keyspace,
        batch.consistency,
        batch.serialConsistency,
        batch.defaultTimestamp,
        UNPAGED,
        null,
        frame.tracing,
        frame.customPayload);
  }

  RequestOptions forPage(ByteBuffer state, int rows) {
    return new RequestOptions(
        login, keyspace, consistency, serialConsistency, timestamp, rows, state, tracing, payload);
  }

  /** Drivers stamp each page of a read anew. */
  RequestOptions withoutTimestamp() {
    return new RequestOptions(
        login,
        keyspace,
        consistency,
        serialConsistency,
        Attributes.NO_TIMESTAMP,
        pageSize,
        pagingState,
        tracing,
        payload);
  }

  Attributes attributes() {
    Attributes attributes = login.role.newAttributes();
    attributes.keyspace = keyspace;
    attributes.consistency = DefaultConsistencyLevel.fromCode(consistency);
    attributes.serialConsistency = DefaultConsistencyLevel.fromCode(serialConsistency);
    attributes.timestamp = timestamp;
    attributes.pageSize = pageSize;
    attributes.pagingState = pagingState;
    attributes.tracing = tracing;
    attributes.customPayload = payload;
    return attributes;
  }
}
