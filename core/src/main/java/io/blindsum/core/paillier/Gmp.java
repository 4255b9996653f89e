package io.blindsum.core.paillier;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import io.blindsum.core.internal.Lazy;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;

/**
 * GMP's documented functions, bound by JNA's direct mapping. A {@code long} is an address or a
 * count of 64-bit limbs. Nothing here checks its arguments.
 */
final class Gmp {
  private static final Lazy<BigArithmetic> BEST = new Lazy<>(Gmp::bindOrFallBack);

  private Gmp() {}

  /** GMP if it can be loaded. Otherwise the JDK, with one warning. */
  static BigArithmetic bestArithmetic() {
    return BEST.get();
  }

  private static BigArithmetic bindOrFallBack() {
    try {
      if (Native.POINTER_SIZE != Long.BYTES
          || Native.LONG_SIZE != Long.BYTES
          || !ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
        throw new UnsatisfiedLinkError("not a 64-bit little-endian Unix");
      }
      FunctionMapper names =
          (library, method) ->
              "__g" + method.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
      String name = System.getProperty("blindsum.gmp", Platform.isLinux() ? "libgmp.so.10" : "gmp");
      NativeLibrary library =
          NativeLibrary.getInstance(name, Map.of(Library.OPTION_FUNCTION_MAPPER, names));
      if (library.getGlobalVariableAddress("__gmp_bits_per_limb").getInt(0) != Long.SIZE) {
        throw new UnsatisfiedLinkError("limbs are not 64 bits");
      }
      Native.register(Gmp.class, library);
      return new GmpArithmetic();
    } catch (LinkageError e) {
      System.getLogger("io.blindsum")
          .log(
              System.Logger.Level.WARNING,
              "GMP could not be loaded, so Paillier does some or all of its work in BigInteger, which is several times slower."
                  + " Cells are the same. On Debian, install libgmp10.");
      return new JavaArithmetic();
    }
  }

  /** The left operand must not be the shorter. */
  static native long mpnMul(long product, long left, long leftLimbs, long right, long rightLimbs);

  static native void mpnSqr(long square, long number, long limbs);

  static native long mpnAdd(long sum, long left, long leftLimbs, long right, long rightLimbs);

  static native void mpnTdivQr(
      long quotient,
      long remainder,
      long zero,
      long dividend,
      long dividendLimbs,
      long divisor,
      long divisorLimbs);

  static native void mpnTdivQr(
      byte[] quotient,
      byte[] remainder,
      long zero,
      byte[] dividend,
      long dividendLimbs,
      byte[] divisor,
      long divisorLimbs);

  static native void mpzInit(Pointer number);

  static native void mpzClear(Pointer number);

  static native void mpzImport(
      Pointer number, long count, int order, long size, int endian, long nails, byte[] bytes);

  static native long mpzExport(
      byte[] bytes,
      long countAddress,
      int order,
      long size,
      int endian,
      long nails,
      Pointer number);

  static native void mpzPowm(Pointer result, Pointer base, Pointer exponent, Pointer modulus);

  static native void mpzPowmSec(Pointer result, Pointer base, Pointer exponent, Pointer modulus);

  static native int mpzInvert(Pointer result, Pointer number, Pointer modulus);

  static native int mpzProbabPrimeP(Pointer number, int rounds);
}
