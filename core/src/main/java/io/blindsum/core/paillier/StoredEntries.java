package io.blindsum.core.paillier;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.AdditiveScheme;
import io.blindsum.core.scheme.RowCache;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The ciphertexts that an encoder caches, as a table with one in each row. They are terms and never
 * masks: each cell still gets a mask of its own. Thread-safe.
 */
final class StoredEntries implements RowCache {
  private static final int DIGEST_LENGTH = 16;

  private final PaillierKey key;
  private final Paillier scheme;
  private final List<BigInteger> plaintexts;
  private final String name;
  private volatile List<PaillierCiphertext> loaded = List.of();

  StoredEntries(PaillierKey key, Paillier scheme, List<BigInteger> plaintexts) {
    this.key = key;
    this.scheme = scheme;
    this.plaintexts = plaintexts;
    byte[] listed = plaintexts.toString().getBytes(US_ASCII);
    byte[] digest = Primitives.derive(listed, "entries", new byte[0], DIGEST_LENGTH);
    this.name = scheme.masks().name() + "-entries-" + HexFormat.of().formatHex(digest);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int rowCount() {
    return plaintexts.size();
  }

  @Override
  public int rowLength() {
    return 2 * key.n().bitLength() / Byte.SIZE;
  }

  @Override
  public byte[] buildRow(int index) {
    byte[] row = new byte[rowLength()];
    BigInteger entry = scheme.masks().takeAside().encrypt(plaintexts.get(index));
    Primitives.putUnsigned(entry, row, 0, row.length);
    return row;
  }

  @Override
  public void load(IntFunction<byte[]> rows) {
    loaded =
        IntStream.range(0, rowCount())
            .mapToObj(index -> new PaillierCiphertext(new BigInteger(1, rows.apply(index))))
            .toList();
  }

  /** The scheme for one encoder, to which it hands each loaded entry once. */
  AdditiveScheme<PaillierCiphertext> newSupply() {
    List<PaillierCiphertext> entries = loaded;
    Map<BigInteger, Queue<PaillierCiphertext>> unused = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      unused
          .computeIfAbsent(plaintexts.get(i), value -> new ConcurrentLinkedQueue<>())
          .add(entries.get(i));
    }
    return entries.isEmpty() ? scheme : new PrefilledScheme(scheme, unused);
  }

  private record PrefilledScheme(Paillier scheme, Map<BigInteger, Queue<PaillierCiphertext>> unused)
      implements AdditiveScheme<PaillierCiphertext> {
    @Override
    public PaillierCiphertext encrypt(BigInteger value) {
      Queue<PaillierCiphertext> stored = unused.get(value);
      PaillierCiphertext entry = stored == null ? null : stored.poll();
      return entry != null ? entry : scheme.encrypt(value);
    }

    @Override
    public BigInteger decrypt(PaillierCiphertext ciphertext) {
      return scheme.decrypt(ciphertext);
    }

    @Override
    public PaillierCiphertext refresh(PaillierCiphertext ciphertext) {
      return scheme.refresh(ciphertext);
    }

    @Override
    public AdditiveScheme.Sum<PaillierCiphertext> newSum() {
      return scheme.newSum();
    }
  }
}
