package io.blindsum.privatequery.internal.wire;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * One part of a query's response: a status, a length and so many bytes. Reports of progress come
 * first, and the last frame is the answer or the text of a refusal.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
record Frame(int status, byte[] body) {
  static final String CONTENT_TYPE = "application/vnd.blindsum.frames";
  static final int PROGRESS = 102;
  static final int ANSWER = 200;

  static Frame read(InputStream source) throws IOException {
    DataInputStream in = new DataInputStream(source);
    int status = in.readInt();
    int length = in.readInt();
    MessageDecoder.require(length >= 0 && length <= ProviderCall.MOST_BYTES, "it is too long");
    byte[] body = in.readNBytes(length);
    if (body.length < length) {
      throw new EOFException();
    }
    return new Frame(status, body);
  }

  /** The bytes before the body. */
  byte[] header() {
    return ByteBuffer.allocate(2 * Integer.BYTES).putInt(status).putInt(body.length).array();
  }
}
