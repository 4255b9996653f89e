package io.blindsum.seal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Option;
import io.blindsum.core.scheme.Scheme;
import io.blindsum.core.scheme.SummandFormat;
import io.blindsum.seal.internal.NativeLibrary;
import java.util.List;
import java.util.Map;

/** The schemes that a policy can name. They are public only to {@link java.util.ServiceLoader}. */
final class ColumnSchemes {
  private ColumnSchemes() {}

  /** The scheme {@code ckks}. */
  public static final class Ckks implements Scheme {
    @Override
    public String name() {
      return "ckks";
    }

    @Override
    public List<SummandFormat> formats() {
      return List.of(LatticeFormat.CKKS, LatticeFormat.CKKS_WIDE, LatticeFormat.CKKS_VECTOR);
    }

    @Override
    public SummandFormat format(Map<String, String> options, int vectorLength) {
      if (vectorLength > Slots.MAXIMUM_DIMENSION) {
        throw new BlindsumException(
            "ckks sums vectors of at most " + Slots.MAXIMUM_DIMENSION + " elements");
      }
      NativeLibrary.require();
      return vectorLength == 0 ? LatticeFormat.CKKS : LatticeFormat.CKKS_VECTOR;
    }

    @Override
    public List<Option<?>> options() {
      return List.of(LatticeKey.RING_LENGTH);
    }
  }

  /** The scheme {@code bgv}. */
  public static final class Bgv implements Scheme {
    @Override
    public String name() {
      return "bgv";
    }

    @Override
    public List<SummandFormat> formats() {
      return List.of(LatticeFormat.BGV, LatticeFormat.BGV_WIDE);
    }

    @Override
    public SummandFormat format(Map<String, String> options, int vectorLength) {
      if (vectorLength != 0) {
        throw new BlindsumException("bgv cannot sum vectors; ckks can");
      }
      NativeLibrary.require();
      return LatticeFormat.BGV;
    }

    @Override
    public List<Option<?>> options() {
      return List.of(LatticeKey.RING_LENGTH);
    }
  }
}
