package io.blindsum.core.symmetria;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.scheme.Accumulator;
import io.blindsum.core.scheme.CellDraft;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandWriter;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** A key version's Symmetria seed, from which each column and header gets keys of its own. */
final class SymmetriaKey implements SchemeKey {
  private final byte[] seed;

  SymmetriaKey(byte[] seed) {
    this.seed = seed.clone();
  }

  @Override
  public Optional<byte[]> publicKey() {
    return Optional.empty();
  }

  @Override
  public SummandWriter writer(SchemeColumn column) {
    Symmetria scheme = new Symmetria(keysOf(column));
    return new Writer(scheme, EncoderProvider.encoderOf(column, scheme));
  }

  @Override
  public Optional<byte[]> sumKey(SchemeColumn column) {
    return Optional.of(keysOf(column));
  }

  @Override
  public Folding folding(SchemeColumn column) {
    return foldingOf(keysOf(column));
  }

  static Folding foldingOf(byte[] keys) {
    Symmetria scheme = new Symmetria(keys);
    Folding.AddWithIds folding =
        (valueSum, tagSum, ids, count) -> {
          if (ids.count() != count) {
            throw new BlindsumException(
                "the sum has " + ids.count() + " cell ids for " + count + " cells");
          }
          return scheme.decrypt(valueSum, tagSum, ids);
        };
    return folding;
  }

  private byte[] keysOf(SchemeColumn column) {
    return Symmetria.deriveKeys(
        seed,
        Primitives.concatenate(column.header().toBytes(), column.spec().context().getBytes(UTF_8)));
  }

  private record Writer(Symmetria scheme, Encoder<SymmetriaCiphertext> encoder)
      implements SummandWriter {
    @Override
    public void write(Summand summand, CellDraft draft) {
      Unmasked sum = new Unmasked(scheme, new Residue());
      encoder.encode(summand.integer(), sum);
      ByteBuffer cell = ByteBuffer.wrap(draft.bytes());
      Residue tag =
          scheme.mask(
              sum.total(),
              cell.getLong(CellHeader.LENGTH),
              cell.getLong(CellHeader.LENGTH + Long.BYTES));
      int offset = draft.summandOffset();
      sum.total().writeTo(cell, offset);
      tag.writeTo(cell, offset + Folding.AddWithIds.LENGTH / 2);
      draft.seal(Arrays.copyOfRange(draft.bytes(), offset, offset + Folding.AddWithIds.LENGTH));
    }

    @Override
    public void close() {
      encoder.close();
    }
  }

  /** The first half of a refresh: takes each term's pads off as it is added. */
  private record Unmasked(Symmetria scheme, Residue total)
      implements Accumulator<SymmetriaCiphertext> {
    @Override
    public void add(SymmetriaCiphertext term) {
      total.add(scheme.decrypt(term));
    }

    @Override
    public void addMultiple(SymmetriaCiphertext term, BigInteger factor) {
      total.add(scheme.decrypt(term).multiply(factor));
    }

    @Override
    public void addPlain(BigInteger value) {
      total.add(value);
    }
  }
}
