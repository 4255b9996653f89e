package io.blindsum.core.sum;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.core.internal.cell.Schemes;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.SummandFormat;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * A running total of one column's cells. Adding and merging take no key, so any machine may do
 * them, and only the keyring's holder can {@linkplain #decrypt finish} the sum. The cells may
 * differ in scheme, scale and key version. Not thread-safe.
 *
 * <p>Like a sum on the server, it shows accidental damage, and cannot show that a cell was left out
 * or added twice, or came from another row. Every failure is a {@link BlindsumException}.
 */
public final class PartialSum {
  private static final byte FORMAT = 2;

  /** The parts that are still added to. */
  private final Map<CellHeader, HeaderSum> parts = new LinkedHashMap<>();

  /** Parts that had no room for more cells, and never change again. */
  private final List<Map.Entry<CellHeader, HeaderSum>> fullParts = new ArrayList<>();

  /** The sum whose public keys this one may use. */
  private final PartialSum publicKeys;

  /**
   * An empty sum. It cannot fold Paillier cells into one, for lack of their public key, so it keeps
   * each one's summand and takes at most 65,536 of them.
   */
  public PartialSum() {
    this.publicKeys = this;
  }

  private PartialSum(PartialSum publicKeys) {
    this.publicKeys = publicKeys;
  }

  /** An empty sum that folds any number of a keyring's Paillier cells. It holds their moduli. */
  public static PartialSum withPublicKeys(Keyring keyring) {
    keyring.requireFull("give Paillier's public keys");
    PartialSum sum = new PartialSum();
    try (CellEngine engine = CellEngine.create(keyring)) {
      // All columns share a key version's moduli.
      ColumnCipher cipher = engine.column(ColumnSpec.builder("any", "blob").build());
      int keyringId = cipher.currentHeader().keyringId();
      for (int kind : Schemes.kindsOf(Folding.Operation.MULTIPLY_MODULO)) {
        for (KeyVersion version : keyring.versions()) {
          if (version.isEqualityOnly()) {
            continue;
          }
          CellHeader header =
              new CellHeader(version.cellFormat(), version.number(), keyringId, kind, 0);
          var product = (Folding.MultiplyModulo) cipher.folding(header).orElseThrow();
          sum.parts.put(
              header, new HeaderSum(Folding.Operation.MULTIPLY_MODULO, product.modulus()));
        }
      }
    }
    return sum;
  }

  /**
   * An empty sum that uses this one's public keys, and carries only those that its cells need. Many
   * threads may make and use such sums, as long as none changes this one.
   */
  public PartialSum newEmpty() {
    return new PartialSum(publicKeys);
  }

  /** Reads what {@link #toBytes} gave. */
  public static PartialSum fromBytes(byte[] bytes) {
    PartialSum sum = new PartialSum();
    int end = bytes.length - Integer.BYTES;
    if (end < 1 || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
      throw new BlindsumException("the bytes are no partial sum, or a damaged one");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, 0, end);
    try {
      if (in.get() != FORMAT) {
        throw new BlindsumException("the partial sum is from another release");
      }
      while (in.hasRemaining()) {
        CellHeader header = CellHeader.of(in);
        in.position(in.position() + CellHeader.LENGTH);
        sum.open(header, HeaderSum.read(Schemes.format(header.kind()), in));
      }
    } catch (BufferUnderflowException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | ArithmeticException e) {
      throw new BlindsumException("the partial sum's bytes are malformed", e);
    }
    return sum;
  }

  /** Adds a cell, and does not move the buffer's position. One that is refused changes nothing. */
  public void add(ByteBuffer cell) {
    CellHeader header = CellHeader.of(cell);
    if (!header.hasSummand()) {
      throw new BlindsumException("a cell has no summand: it is sealed only, or has equality");
    }
    SummandFormat format = Schemes.format(header.kind());
    partWithRoom(header, format, 1, () -> newPart(header, format)).add(cell, format);
  }

  private HeaderSum partWithRoom(
      CellHeader header, SummandFormat format, long cells, Supplier<HeaderSum> empty) {
    HeaderSum part = parts.get(header);
    if (part == null || part.count() + cells > format.maxCells()) {
      part = empty.get();
      open(header, part);
    }
    return part;
  }

  private void open(CellHeader header, HeaderSum part) {
    HeaderSum full = parts.put(header, part);
    if (full != null) {
      fullParts.add(Map.entry(header, full));
    }
  }

  List<Map.Entry<CellHeader, HeaderSum>> allParts() {
    return Stream.concat(fullParts.stream(), parts.entrySet().stream()).toList();
  }

  private HeaderSum newPart(CellHeader header, SummandFormat format) {
    HeaderSum sameKey =
        publicKeys.parts.get(
            new CellHeader(
                header.format(), header.keyVersion(), header.keyringId(), header.kind(), 0));
    return sameKey != null
        ? sameKey.newEmpty()
        : new HeaderSum(format.operation(), BigInteger.ZERO);
  }

  /** Adds the cells of another sum, which stays as it is. */
  public void merge(PartialSum other) {
    if (other.equals(this)) {
      throw new BlindsumException("A sum cannot be merged with itself");
    }
    for (Map.Entry<CellHeader, HeaderSum> entry : other.allParts()) {
      HeaderSum part = entry.getValue();
      CellHeader header = entry.getKey();
      partWithRoom(header, Schemes.format(header.kind()), part.count(), part::newEmpty).merge(part);
    }
  }

  /** How many cells were added. */
  public long count() {
    return allParts().stream().mapToLong(part -> part.getValue().count()).sum();
  }

  /**
   * The schemes of the cells that were added, as a policy names them. Anyone can make up a sum
   * under a scheme with a public key, so check these before you decrypt a stranger's sum.
   */
  public Set<String> schemes() {
    return allParts().stream()
        .filter(part -> part.getValue().count() != 0)
        .map(part -> Schemes.nameOf(part.getKey().kind()))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The sum as bytes, for another process of the same release. They hold no secret. */
  public byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(FORMAT);

      for (Map.Entry<CellHeader, HeaderSum> part : allParts()) {
        out.write(part.getKey().toBytes());
        part.getValue().write(out);
      }
      out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * Checks and decrypts the total of a column of numbers. That of no cell is 0. For many sums, a
   * {@link SumDecryptor} is quicker.
   */
  public BigDecimal decrypt(Keyring keyring, ColumnSpec column) {
    try (SumDecryptor decryptor = new SumDecryptor(keyring, column)) {
      return decryptor.decrypt(this);
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
