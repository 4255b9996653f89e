package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.api.core.session.Request;
import io.blindsum.internal.backend.Attributes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the driver's load balancing asks of a request. */
record RoutedRequest(Attributes attributes) implements Request {
  @Override
  public @Nullable String getExecutionProfileName() {
    return null;
  }

  @Override
  public DriverExecutionProfile getExecutionProfile() {
    return attributes.profile;
  }

  @Override
  public @Nullable CqlIdentifier getKeyspace() {
    return null;
  }

  @Override
  public @Nullable CqlIdentifier getRoutingKeyspace() {
    return attributes.routingKeyspace;
  }

  @Override
  public @Nullable ByteBuffer getRoutingKey() {
    return attributes.routingKey;
  }

  @Override
  public @Nullable Token getRoutingToken() {
    return attributes.routingToken;
  }

  @Override
  public Map<String, ByteBuffer> getCustomPayload() {
    return attributes.customPayload;
  }

  @Override
  public @Nullable Boolean isIdempotent() {
    return attributes.idempotent;
  }

  @Override
  public @Nullable Duration getTimeout() {
    return attributes.timeout;
  }

  @Override
  public @Nullable Node getNode() {
    return null;
  }
}
