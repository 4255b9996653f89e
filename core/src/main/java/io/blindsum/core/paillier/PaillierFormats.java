package io.blindsum.core.paillier;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Option;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.scheme.Scheme;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import java.util.List;
import java.util.Map;

/** Paillier's stored forms, and the scheme that writes them. */
final class PaillierFormats {
  /** Leaves room for any number of rows, and makes a damaged sum stand out by its size. */
  static final int LIMIT_BITS = 1024;

  private static final PaillierFormat BITS_3072 = new PaillierFormat(4, 3072);
  private static final PaillierFormat BITS_2048 = new PaillierFormat(5, 2048);

  private PaillierFormats() {}

  /** The column scheme {@code paillier}, which is public for the service loader alone. */
  public static final class PaillierScheme implements Scheme {
    @Override
    public String name() {
      return "paillier";
    }

    @Override
    public List<SummandFormat> formats() {
      return List.of(BITS_3072, BITS_2048);
    }

    @Override
    public List<Option<?>> options() {
      return PaillierSettings.OPTIONS;
    }

    @Override
    public SummandFormat format(Map<String, String> options, int vectorLength) {
      if (vectorLength != 0) {
        throw new BlindsumException("paillier cannot sum vectors; ckks can");
      }
      return PaillierSettings.modulusBits(options) == BITS_2048.bits() ? BITS_2048 : BITS_3072;
    }
  }

  private record PaillierFormat(int kind, int bits) implements SummandFormat {
    @Override
    public int length() {
      return 2 * bits / Byte.SIZE;
    }

    @Override
    public Folding.Operation operation() {
      return Folding.Operation.MULTIPLY_MODULO;
    }

    @Override
    public int limitBits() {
      return LIMIT_BITS;
    }

    @Override
    public boolean isSlow() {
      return true;
    }

    @Override
    public boolean hasCaches() {
      return true;
    }

    @Override
    public SchemeKey secretKey(byte[] seed) {
      return new PaillierColumns(PaillierKey.fromSeed(seed, bits, Gmp.bestArithmetic()), length());
    }

    @Override
    public SchemeKey publicKey(byte[] encoded) {
      return new PaillierColumns(
          PaillierKey.fromPublicBytes(encoded, bits, Gmp.bestArithmetic()), length());
    }
  }
}
