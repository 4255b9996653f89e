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
public record Reply(
    Message message,
    @Nullable UUID tracingId,
    List<String> warnings,
    Map<String, ByteBuffer> payload) {
  public static Reply of(Message message) {
    return new Reply(message, null, List.of(), Map.of());
  }

  public static Reply of(Frame answer) {
    return new Reply(answer.message, answer.tracingId, answer.warnings, answer.customPayload);
  }

  /** An error of one of the protocol's {@link ProtocolConstants.ErrorCode}s that have no fields. */
  public static Reply error(int code, String text) {
    return of(
        new com.datastax.oss.protocol.internal.response.Error(
            code, StrictPrimitives.shortened(text)));
  }

  public Reply with(Message other) {
    return new Reply(other, tracingId, warnings, payload);
  }

  /** Leaves out the message, which may hold values. */
  @Override
  public String toString() {
    return "Reply";
  }
}
