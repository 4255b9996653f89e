package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Message;
import io.blindsum.internal.backend.Attributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link NodeExchange} sends. */
interface NodeRequest {
  Attributes attributes();

  /** The keyspace that the connection must be in. */
  @Nullable CqlIdentifier keyspace();

  /** The message, with the ids that its statements have now. */
  Message message();

  /** The prepared statements that it runs. */
  List<NodeStatement> statements();

  /** Whether it changes nothing, and so may go to another node if its answer is lost. */
  boolean isRead();
}
