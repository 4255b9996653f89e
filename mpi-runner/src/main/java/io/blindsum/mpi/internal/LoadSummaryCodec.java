package io.blindsum.mpi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.loader.LoadSummary;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** A load's summary as a message: counts and file names, and none of the rejected rows. */
final class LoadSummaryCodec {
  private static final int NUMBERS = 6;

  /** No file name has this character. */
  private static final String SEPARATOR = "\0";

  private LoadSummaryCodec() {}

  static byte[] encode(LoadSummary summary) {
    byte[] names = String.join(SEPARATOR, summary.rejectsFiles()).getBytes(UTF_8);
    return ByteBuffer.allocate(NUMBERS * Long.BYTES + names.length)
        .putLong(summary.written())
        .putLong(summary.resumed())
        .putLong(summary.rejected())
        .putLong(summary.repeatedKeys())
        .putLong(summary.retries())
        .putLong(summary.elapsed().toNanos())
        .put(names)
        .array();
  }

  static LoadSummary decode(byte[] message) {
    ByteBuffer fields = ByteBuffer.wrap(message);
    return new LoadSummary(
        fields.getLong(),
        fields.getLong(),
        fields.getLong(),
        fields.getLong(),
        fields.getLong(),
        Duration.ofNanos(fields.getLong()),
        fields.hasRemaining()
            ? List.of(UTF_8.decode(fields).toString().split(SEPARATOR))
            : List.of());
  }
}
