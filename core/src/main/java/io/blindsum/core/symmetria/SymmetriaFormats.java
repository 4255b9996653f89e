package io.blindsum.core.symmetria;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.scheme.Scheme;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import java.util.List;
import java.util.Map;

/** Symmetria's stored form, and the scheme that writes it. */
final class SymmetriaFormats {
  private static final SummandFormat FORMAT = new SymmetriaFormat();

  private SymmetriaFormats() {}

  /** The column scheme {@code symmetria}, which is public for the service loader alone. */
  public static final class SymmetriaScheme implements Scheme {
    @Override
    public String name() {
      return "symmetria";
    }

    @Override
    public List<SummandFormat> formats() {
      return List.of(FORMAT);
    }

    @Override
    public SummandFormat format(Map<String, String> options, int vectorLength) {
      if (vectorLength != 0) {
        throw new BlindsumException("symmetria cannot sum vectors; ckks can");
      }
      return FORMAT;
    }
  }

  private static final class SymmetriaFormat implements SummandFormat {
    @Override
    public int kind() {
      return 3;
    }

    @Override
    public int length() {
      return Folding.AddWithIds.LENGTH;
    }

    @Override
    public Folding.Operation operation() {
      return Folding.Operation.ADD_WITH_IDS;
    }

    /** Leaves room for 2^40 rows below half the modulus. */
    @Override
    public int limitBits() {
      return 86;
    }

    @Override
    public boolean isSlow() {
      return false;
    }

    @Override
    public SchemeKey secretKey(byte[] seed) {
      return new SymmetriaKey(seed);
    }

    @Override
    public SchemeKey publicKey(byte[] encoded) {
      throw new BlindsumException("symmetria has no public key");
    }

    @Override
    public Folding folding(byte[] sumKey) {
      return SymmetriaKey.foldingOf(sumKey);
    }
  }
}
