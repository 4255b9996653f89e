package io.blindsum.internal.backend;

import io.blindsum.internal.value.ByteRow;
import java.util.List;

/** What is sent to Cassandra. Its text and values hold no plaintext of an encrypted column. */
public sealed interface Query {
  Attributes attributes();

  /** A statement that is sent as text. */
  record TextQuery(String text, ByteRow values, Attributes attributes) implements Query {}

  /** A statement that the same backend has prepared. */
  record BoundQuery(PreparedQuery prepared, ByteRow values, Attributes attributes)
      implements Query {}

  /** A batch, whose type is one of the protocol's {@link ProtocolConstants.BatchType}s. */
  record BatchQuery(int type, List<Query> queries, Attributes attributes) implements Query {}
}
