package io.blindsum.bench.encryption;

import io.blindsum.core.cell.CellEngine;
import io.blindsum.core.cell.ColumnCipher;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.keys.Keyring;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A {@code bigint} column that is fed random 32-bit values. Not thread-safe. */
final class MeasuredColumn implements AutoCloseable {
  private static final int VALUES = 1024;

  private final long[] values = new Random(1).longs(VALUES, 0, 1L << 32).toArray();
  private final ByteBuffer value = ByteBuffer.allocate(Long.BYTES);
  private final CellEngine engine;
  private final ColumnCipher cipher;
  private int next;

  MeasuredColumn(String scheme, String encoder, Map<String, String> options) {
    this(scheme, encoder, options, false);
  }

  MeasuredColumn(String scheme, String encoder, Map<String, String> options, boolean asWriter) {
    ColumnSpec spec =
        ColumnSpec.builder("shop.orders.total", "bigint")
            .fixedLength(Long.BYTES)
            .summable(scheme, encoder, 0)
            .options(options)
            .build();
    Keyring keyring = Keyring.generate();
    try (CellEngine full = CellEngine.create(keyring)) {
      engine = CellEngine.create(asWriter ? full.writerKeyring(List.of(spec)) : keyring);
      cipher = engine.column(spec);
      // A long job reaches the full table within seconds, so that is the state to measure.
      cipher.caches().forEach(cache -> cache.load(cache::buildRow));
      check(full.column(spec));
    }
  }

  ByteBuffer sealNext() {
    long number = values[next++ & (VALUES - 1)];
    return cipher.seal(value.putLong(0, number), Summand.of(number));
  }

  ByteBuffer open(ByteBuffer cell) {
    return cipher.open(cell);
  }

  int ringDepth() {
    return engine.ringDepth();
  }

  long tableBytes() {
    return cipher.caches().stream()
        .mapToLong(cache -> (long) cache.rowCount() * cache.rowLength())
        .sum();
  }

  private void check(ColumnCipher reader) {
    ByteBuffer cell = sealNext();
    boolean right = reader.open(cell).getLong() == values[0];
    if (reader.folding(reader.header(cell)).orElseThrow()
        instanceof Folding.MultiplyModulo paillier) {
      byte[] summand = new byte[paillier.length()];
      cell.get(cell.limit() - summand.length, summand);
      right &=
          paillier.decrypt(new BigInteger(1, summand), 1).equals(BigInteger.valueOf(values[0]));
    }
    if (!right) {
      throw new IllegalStateException("The measured column does not give its value back");
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
