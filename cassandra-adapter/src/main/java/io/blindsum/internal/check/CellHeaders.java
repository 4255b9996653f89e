package io.blindsum.internal.check;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;

/** Tells cells from other bytes. Nothing is authenticated. */
public final class CellHeaders {

  private CellHeaders() {}

  /** The header of a value that looks like a cell. */
  static Optional<CellHeader> of(ByteBuffer value) {
    try {
      return Optional.of(CellHeader.of(value));
    } catch (BlindsumException notACell) {
      return Optional.empty();
    }
  }

  /** The header of a value that looks like a cell of this keyring. */
  public static Optional<CellHeader> of(ByteBuffer value, String keyringId) {
    return of(value).filter(header -> keyringOf(header).equals(keyringId));
  }

  static String keyringOf(CellHeader header) {
    return HexFormat.of().toHexDigits(header.keyringId());
  }
}
