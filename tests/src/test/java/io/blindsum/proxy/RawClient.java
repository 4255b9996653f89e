package io.blindsum.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.driver.internal.core.type.DataTypeHelper;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Authenticate;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Sends single frames, which a driver would not allow or would hide. */
final class RawClient implements AutoCloseable {
  private static final FrameCodec<ByteBuf> CODEC =
      FrameCodec.defaultClient(
          new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false)), Compressor.none());

  final Socket socket;
  private final DataInputStream in;
  private final int version;

  RawClient(Socket socket, int version) throws IOException {
    this.socket = socket;
    this.version = version;
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static RawClient connect(InetSocketAddress address, int version) throws IOException {
    return new RawClient(new Socket(address.getAddress(), address.getPort()), version);
  }

  /** Connects to a server that asks for no login. */
  static RawClient ready(InetSocketAddress address, int version) throws IOException {
    RawClient client = connect(address, version);
    assertThat(client.ask(new Startup())).isInstanceOf(Ready.class);
    return client;
  }

  static byte[] bytesOf(int version, int stream, Message message) {
    return ByteBufUtil.getBytes(
        CODEC.encode(Frame.forRequest(version, stream, false, Frame.NO_PAYLOAD, message)));
  }

  static QueryOptions options(
      List<ByteBuffer> values, Map<String, ByteBuffer> named, int pageSize, ByteBuffer state) {
    return new QueryOptions(
        ProtocolConstants.ConsistencyLevel.ONE,
        values,
        named,
        false,
        pageSize,
        state,
        ProtocolConstants.ConsistencyLevel.SERIAL,
        QueryOptions.NO_DEFAULT_TIMESTAMP,
        null,
        QueryOptions.NO_NOW_IN_SECONDS);
  }

  static QueryOptions values(ByteBuffer... values) {
    return options(Arrays.asList(values), Map.of(), -1, null);
  }

  /** The code of an error, which the message must be. */
  static int codeOf(Message message) {
    assertThat(message).isInstanceOf(Error.class);
    return ((Error) message).code;
  }

  /** Each row's values in CQL, with commas between. */
  static List<String> rowsOf(Message message) {
    assertThat(message).isInstanceOf(Rows.class);
    List<ColumnSpec> specs = ((Rows) message).getMetadata().columnSpecs;
    return ((Rows) message)
        .getData().stream()
            .map(
                row ->
                    specs.stream()
                        .map(
                            spec -> {
                              TypeCodec<Object> codec =
                                  CodecRegistry.DEFAULT.codecFor(
                                      DataTypeHelper.fromProtocolSpec(
                                          spec.type, AttachmentPoint.NONE));
                              return codec.format(
                                  codec.decode(row.get(spec.index), ProtocolVersion.V4));
                            })
                        .collect(joining(",")))
            .toList();
  }

  Message logIn(String role, String password) throws IOException {
    assertThat(ask(new Startup())).isInstanceOf(Authenticate.class);
    return ask(new AuthResponse(ByteBuffer.wrap(("\0" + role + "\0" + password).getBytes(UTF_8))));
  }

  Message ask(Message request) throws IOException {
    send(1, request);
    return receive().message;
  }

  /** Runs a statement with paging switched off. */
  Message ask(String cql) throws IOException {
    return ask(new Query(cql));
  }

  byte[] prepare(String cql) throws IOException {
    Message answer = ask(new Prepare(cql));
    assertThat(answer).isInstanceOf(Prepared.class);
    return ((Prepared) answer).preparedQueryId;
  }

  void send(int stream, Message request) throws IOException {
    send(bytesOf(version, stream, request));
  }

  void send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  Frame receive() throws IOException {
    byte[] header = new byte[9];
    in.readFully(header);
    byte[] body = in.readNBytes(ByteBuffer.wrap(header).getInt(5));
    return CODEC.decode(Unpooled.wrappedBuffer(header, body));
  }

  /** Whether the server closes the connection with nothing more to say. */
  boolean isClosed() throws IOException {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
