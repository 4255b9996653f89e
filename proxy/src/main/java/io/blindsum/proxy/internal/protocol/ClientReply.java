package io.blindsum.proxy.internal.protocol;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a request is answered with, whatever the client's version and stream. */
public record ClientReply(
    Message message,
    @Nullable UUID tracingId,
    List<String> warnings,
    Map<String, ByteBuffer> payload) {
  public static ClientReply of(Message message) {
    return new ClientReply(message, null, List.of(), Map.of());
  }

  public static ClientReply of(Frame answer) {
    return new ClientReply(answer.message, answer.tracingId, answer.warnings, answer.customPayload);
  }

  /** An error of one of the protocol's {@link ProtocolConstants.ErrorCode}s that have no fields. */
  public static ClientReply error(int code, String text) {
    return of(
        new com.datastax.oss.protocol.internal.response.Error(
            code, StrictPrimitives.shortened(text)));
  }

  public ClientReply with(Message other) {
    return new ClientReply(other, tracingId, warnings, payload);
  }

  /** Leaves out the message, which may hold values. */
  @Override
  public String toString() {
    return "ClientReply";
  }
}
