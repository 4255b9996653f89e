package io.blindsum.core.internal.cell;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.keys.KeyVersion;
import java.util.Arrays;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMSIVBlockCipher;
import org.bouncycastle.crypto.modes.gcm.BasicGCMMultiplier;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.jspecify.annotations.Nullable;

/** Deterministic cells: the header, then AES-256-GCM-SIV under a fixed nonce. Thread-safe. */
final class EqualityCells implements CellWriter, CellReader {
  private final byte[] header;
  private final AEADParameters parameters;

  EqualityCells(ColumnSpec spec, CellHeader header, KeyVersion version) {
    this.header = header.toBytes();
    this.parameters =
        new AEADParameters(
            new KeyParameter(ReaderKeys.columnKey(version, ReaderKeys.EQUALITY, spec.context())),
            8 * Primitives.TAG_LENGTH,
            new byte[Primitives.NONCE_LENGTH],
            Primitives.concatenate(this.header, CellFormat.binding(spec)));
  }

  @Override
  public byte[] write(byte[] padded, @Nullable Summand summand, RowKey row) {
    byte[] cell = Arrays.copyOf(header, header.length + padded.length + Primitives.TAG_LENGTH);
    apply(true, padded, 0, cell, header.length);
    return cell;
  }

  @Override
  public byte[] read(byte[] cell, RowKey row) {
    int length = cell.length - header.length - Primitives.TAG_LENGTH;
    if (length < 1) {
      throw CellLayout.damaged();
    }
    byte[] padded = new byte[length];
    apply(false, cell, header.length, padded, 0);
    return padded;
  }

  private void apply(boolean encrypt, byte[] input, int from, byte[] output, int to) {
    // The default multiplier builds a table for each key, which costs more than a short value does.
    GCMSIVBlockCipher cipher =
        new GCMSIVBlockCipher(AESEngine.newInstance(), new BasicGCMMultiplier());
    cipher.init(encrypt, parameters);
    cipher.processBytes(input, from, input.length - from, output, to);
    try {
      cipher.doFinal(output, to);
    } catch (InvalidCipherTextException e) {
      throw CellLayout.damaged();
    }
  }
}
