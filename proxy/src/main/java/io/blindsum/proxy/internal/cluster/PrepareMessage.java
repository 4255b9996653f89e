package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Prepare;
import io.blindsum.internal.backend.Attributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text for a node to prepare. */
record PrepareMessage(String text, Attributes attributes) implements NodeRequest {
  @Override
  public @Nullable CqlIdentifier keyspace() {
    return attributes.keyspace;
  }

  @Override
  public Message message() {
    return new Prepare(text);
  }

  @Override
  public List<NodeStatement> statements() {
    return List.of();
  }

  @Override
  public boolean isRead() {
    return true;
  }
}
