package io.blindsum.internal.backend;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.util.RoutingKey;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a statement is run: all but its text and its values. A null, or a page size below 1, leaves
 * the choice to the profile. Each {@link Query} gets an instance of its own. Not thread-safe.
 */
public final class Attributes {
  /** Leaves the timestamp to the backend. */
  public static final long NO_TIMESTAMP = Long.MIN_VALUE;

  public DriverExecutionProfile profile;

  /** The name that the profile was chosen by, if it was. */
  public @Nullable String profileName;

  public @Nullable CqlIdentifier keyspace;
  public @Nullable CqlIdentifier routingKeyspace;
  public @Nullable ByteBuffer routingKey;
  public @Nullable Token routingToken;
  public @Nullable Node node;
  public Map<String, ByteBuffer> customPayload = Map.of();
  public @Nullable Boolean idempotent;
  public boolean tracing;
  public long timestamp = NO_TIMESTAMP;
  public int nowInSeconds = Integer.MIN_VALUE;
  public @Nullable ByteBuffer pagingState;
  public int pageSize;
  public @Nullable ConsistencyLevel consistency;
  public @Nullable ConsistencyLevel serialConsistency;
  public @Nullable Duration timeout;

  public Attributes(DriverExecutionProfile profile) {
    this.profile = profile;
  }

  public ConsistencyLevel consistencyInForce() {
    return consistency != null ? consistency : level(DefaultDriverOption.REQUEST_CONSISTENCY);
  }

  public ConsistencyLevel serialConsistencyInForce() {
    return serialConsistency != null
        ? serialConsistency
        : level(DefaultDriverOption.REQUEST_SERIAL_CONSISTENCY);
  }

  /** The page size, which is {@link Integer#MAX_VALUE} if the profile switches paging off. */
  public int pageSizeInForce() {
    int size = pageSize > 0 ? pageSize : profile.getInt(DefaultDriverOption.REQUEST_PAGE_SIZE);
    return size > 0 ? size : Integer.MAX_VALUE;
  }

  /** The time-out, which is zero if there is none. */
  public Duration timeoutInForce() {
    return timeout != null ? timeout : profile.getDuration(DefaultDriverOption.REQUEST_TIMEOUT);
  }

  /** Sends the statement to a replica of this routing key, or to any node if there is none. */
  public void routeTo(@Nullable ByteBuffer key) {
    routingKey = key;
    routingToken = null;
  }

  /** Sends the statement to a replica of the partition with these values in its key. */
  public void routeToPartition(List<? extends @Nullable ByteBuffer> partitionKey) {
    boolean whole = partitionKey.stream().noneMatch(part -> part == null || ByteRow.isUnset(part));
    routeTo(whole ? RoutingKey.compose(partitionKey.toArray(ByteBuffer[]::new)) : null);
  }

  /** Sends the statement to a replica of this Murmur3 token. */
  public void routeToToken(long token) {
    routingKey = null;
    routingToken = new Murmur3Token(token);
  }

  private ConsistencyLevel level(DefaultDriverOption option) {
    return DefaultConsistencyLevel.valueOf(profile.getString(option));
  }
}
