package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.RowCache;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandWriter;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One Paillier key in the service of columns, which share its tables and rings. Thread-safe. */
final class PaillierColumns implements SchemeKey, Folding.MultiplyModulo {
  private final PaillierKey key;
  private final int length;
  private final Map<PaillierSettings, Paillier> schemes = new ConcurrentHashMap<>();
  private final Map<EncoderUse, StoredEntries> entries = new ConcurrentHashMap<>();
  private boolean closed;

  private record EncoderUse(String encoder, Map<String, String> options) {
    static EncoderUse of(SchemeColumn column) {
      return new EncoderUse(column.spec().encoder(), column.spec().options());
    }
  }

  PaillierColumns(PaillierKey key, int length) {
    this.key = key;
    this.length = length;
  }

  @Override
  public Optional<byte[]> publicKey() {
    return Optional.of(key.publicBytes());
  }

  @Override
  public SummandWriter writer(SchemeColumn column) {
    Paillier scheme = schemeOf(column);
    StoredEntries stored = entries.get(EncoderUse.of(column));
    Encoder<PaillierCiphertext> encoder =
        EncoderProvider.encoderOf(column, stored == null ? scheme : stored.newSupply());
    return new SummandWriter() {
      @Override
      public void write(Summand summand, CellDraft draft) {
        PaillierSum sum = new PaillierSum(key);
        encoder.encode(summand.integer(), sum);
        int offset = draft.summandOffset();
        Primitives.putUnsigned(sum.under(scheme.masks().take()), draft.bytes(), offset, length);
        draft.seal(Arrays.copyOfRange(draft.bytes(), offset, offset + length));
      }

      @Override
      public void close() {
        encoder.close();
      }
    };
  }

  @Override
  public List<RowCache> caches(SchemeColumn column) {
    Paillier scheme = schemeOf(column);
    StoredEntries stored =
        entries.computeIfAbsent(
            EncoderUse.of(column),
            use ->
                new StoredEntries(
                    key, scheme, EncoderProvider.named(use.encoder()).entries(use.options())));
    return stored.rowCount() == 0 ? List.of(scheme.masks()) : List.of(scheme.masks(), stored);
  }

  @Override
  public Folding folding(SchemeColumn column) {
    return this;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public BigInteger modulus() {
    return key.nSquared();
  }

  @Override
  public BigInteger decrypt(BigInteger product, long count) {
    BigInteger sum = key.decrypt(product);
    if (sum.abs().compareTo(BigInteger.valueOf(count).shiftLeft(PaillierFormats.LIMIT_BITS)) > 0) {
      throw new BlindsumException(
          "the sum is out of range for " + count + " cells: a cell is damaged");
    }
    return sum;
  }

  @Override
  public int ringDepth() {
    return schemes.values().stream().mapToInt(scheme -> scheme.masks().ringDepth()).sum();
  }

  private synchronized Paillier schemeOf(SchemeColumn column) {
    if (closed) {
      throw new BlindsumException("the Paillier key is closed");
    }
    return schemes.computeIfAbsent(
        PaillierSettings.of(column.spec().options()), settings -> new Paillier(key, settings));
  }

  @Override
  public synchronized void close() {
    closed = true;
    schemes.values().forEach(Paillier::close);
  }
}
