package io.blindsum.proxy.internal.protocol;

import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.PrimitiveCodec;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.QueryFlag;
import com.datastax.oss.protocol.internal.ProtocolV3ServerCodecs;
import com.datastax.oss.protocol.internal.ProtocolV4ServerCodecs;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.util.Flags;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The library's codecs for a server, but for a value's name that stands twice: gocql repeats one
 * for each of its markers.
 */
record RequestCodecs(int version) implements FrameCodec.CodecGroup {
  @Override
  public void registerCodecs(Registry registry) {
    FrameCodec.CodecGroup library =
        version == WireFormat.OLDEST ? new ProtocolV3ServerCodecs() : new ProtocolV4ServerCodecs();
    library.registerCodecs(
        new Registry() {
          @Override
          public Registry addCodec(Message.Codec codec) {
            return addEncoder(codec).addDecoder(codec);
          }

          @Override
          public Registry addEncoder(Message.Codec codec) {
            registry.addEncoder(codec);
            return this;
          }

          @Override
          public Registry addDecoder(Message.Codec codec) {
            registry.addDecoder(
                switch (codec.opcode) {
                  case ProtocolConstants.Opcode.QUERY ->
                      new Query.Codec(version, new OptionsCodec(version));
                  case ProtocolConstants.Opcode.EXECUTE ->
                      new Execute.Codec(version, new OptionsCodec(version));
                  default -> codec;
                });
            return this;
          }
        });
  }

  private static final class OptionsCodec extends QueryOptions.Codec {
    OptionsCodec(int version) {
      super(version);
    }

    @Override
    public <B> QueryOptions decode(B source, PrimitiveCodec<B> in) {
      int consistency = in.readUnsignedShort(source);
      int flags = in.readByte(source);
      List<ByteBuffer> positional = List.of();
      Map<String, ByteBuffer> named = Map.of();
      if (Flags.contains(flags, QueryFlag.VALUES | QueryFlag.VALUE_NAMES)) {
        named = readNamed(source, in);
      } else if (Flags.contains(flags, QueryFlag.VALUES)) {
        positional =
            com.datastax.oss.protocol.internal.request.query.Values.readPositionalValues(
                source, in);
      }
      return new QueryOptions(
          consistency,
          positional,
          named,
          Flags.contains(flags, QueryFlag.SKIP_METADATA),
          Flags.contains(flags, QueryFlag.PAGE_SIZE) ? in.readInt(source) : -1,
          Flags.contains(flags, QueryFlag.PAGING_STATE) ? in.readBytes(source) : null,
          Flags.contains(flags, QueryFlag.SERIAL_CONSISTENCY)
              ? in.readUnsignedShort(source)
              : ProtocolConstants.ConsistencyLevel.SERIAL,
          Flags.contains(flags, QueryFlag.DEFAULT_TIMESTAMP)
              ? in.readLong(source)
              : QueryOptions.NO_DEFAULT_TIMESTAMP,
          null,
          QueryOptions.NO_NOW_IN_SECONDS);
    }

    /** As in Cassandra, a name's first value counts, even if it is null. */
    private static <B> Map<String, ByteBuffer> readNamed(B source, PrimitiveCodec<B> in) {
      Map<String, ByteBuffer> named = new HashMap<>();
      for (int left = in.readUnsignedShort(source); left > 0; left--) {
        String name = in.readString(source);
        ByteBuffer value = in.readBytes(source);
        if (!named.containsKey(name)) {
          named.put(name, value);
        }
      }
      return named;
    }
  }
}
