package io.blindsum.core.paillier;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.paillier.SquareModulus.Factor;
import io.blindsum.core.paillier.SquareModulus.FactorRow;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares every lane of a kernel with BigInteger, on made-up roots and entries. */
final class KernelChecks {
  private static final BigArithmetic JDK = new JavaArithmetic();

  private final KernelLibrary library;
  private final Random random;

  KernelChecks(KernelLibrary library, long seed) {
    this.library = library;
    this.random = new Random(seed);
  }

  /** For a process of its own, where a sanitizer can be loaded first. */
  public static void main(String[] files) {
    for (String file : files) {
      KernelChecks checks = new KernelChecks(KernelLibrary.load(Path.of(file)), 2);
      for (PaillierKey key : checks.keys().subList(0, 4)) {
        checks.masks(key, 3, 2);
        checks.subsets(key, 1);
        checks.subsets(key, 8);
      }
      System.out.println("checked " + Path.of(file).getFileName());
    }
  }

  /** Each size and kind of key: first with all bits set, then with hardly any, then at random. */
  List<PaillierKey> keys() {
    List<PaillierKey> keys = new ArrayList<>();
    for (int pattern = 0; pattern < 3; pattern++) {
      for (int bits : new int[] {2048, 3072}) {
        BigInteger p = root(pattern, bits / 2);
        keys.add(new PaillierKey(JDK, List.of(p, p.flipBit(1)), key -> TWO));
        keys.add(new PaillierKey(JDK, List.of(root(pattern, bits)), key -> TWO));
      }
    }
    return keys;
  }

  /** The first lanes take one edge at every step, and the others a mixture. */
  void masks(PaillierKey key, int groups, int passes) {
    MaskKernel kernel = new VectorKernel(key, library);
    MaskPlan plan = new MaskPlan(kernel, 4 * groups * passes, 4, passes);
    List<List<BigInteger>> values = new ArrayList<>();
    FactorRow[] row = new FactorRow[key.parts().size()];
    for (int part = 0; part < row.length; part++) {
      BigInteger m = key.parts().get(part).root();
      int width = m.bitLength() / Byte.SIZE;
      ByteBuffer bytes = ByteBuffer.allocate(16 * 2 * width);
      values.add(new ArrayList<>());
      for (int entry = 0; entry < 16; entry++) {
        BigInteger a = edge(entry, m);
        BigInteger b =
            edge(entry < 8 ? entry : random.nextInt(16), m).multiply(entry == 3 ? ZERO : ONE);
        bytes.put(LittleEndian.write(a, width)).put(LittleEndian.write(b, width));
        values.get(part).add(a.multiply(b.multiply(m).add(ONE)));
      }
      row[part] = kernel.load(part, bytes.array());
    }
    List<int[]> choices =
        IntStream.range(0, kernel.batch())
            .mapToObj(
                lane ->
                    IntStream.range(0, groups * passes)
                        .map(step -> lane < 2 ? lane : random.nextInt(16))
                        .toArray())
            .toList();

    List<Mask> masks = kernel.comb(plan, new FactorRow[][] {row}).masks(choices);

    assertThat(masks).hasSameSizeAs(choices);
    for (int lane = 0; lane < masks.size(); lane++) {
      int[] entries = choices.get(lane);
      BigInteger zero =
          key.join(part -> comb(values.get(part), entries, groups, key.parts().get(part).square()));
      assertThat(masks.get(lane).zero()).as("lane " + lane).isEqualTo(zero);
      assertThat(masks.get(lane).encrypt(ONE.negate()))
          .as("lane " + lane)
          .isEqualTo(ONE.subtract(key.n()).multiply(zero).mod(key.nSquared()));
    }
    Stream.of(row).forEach(FactorRow::free);
  }

  /** Every other factor undoes the one before, since a product near 1 needs a rare correction. */
  void subsets(PaillierKey key, int count) {
    int part = key.parts().size() - 1;
    BigInteger m = key.parts().get(part).root();
    List<Factor> factors = new ArrayList<>();
    while (factors.size() <= count) {
      BigInteger a =
          factors.size() % 2 == 1
              ? factors.get(factors.size() - 1).inverseOfA()
              : edge(random.nextInt(16), m).mod(m);
      if (a.gcd(m).equals(ONE)) {
        factors.add(new Factor(a, edge(random.nextInt(16), m).mod(m), a.modInverse(m)));
      }
    }
    List<Factor> others = factors.subList(1, factors.size());

    FactorRow row = new VectorKernel(key, library).subsets(part, factors.get(0), others);

    assertThat(row.toBytes()).isEqualTo(JDK.squareOf(m).subsets(factors.get(0), others).toBytes());
    row.free();
  }

  private static BigInteger comb(
      List<BigInteger> values, int[] entries, int groups, BigInteger modulus) {
    BigInteger product = ONE;
    for (int step = 0; step < entries.length; step++) {
      product =
          product.pow(step % groups == 0 ? 2 : 1).multiply(values.get(entries[step])).mod(modulus);
    }
    return product;
  }

  private BigInteger root(int pattern, int bits) {
    return switch (pattern) {
      case 0 -> ones(bits);
      case 1 -> ONE.setBit(bits - 1);
      default -> new BigInteger(bits, random).setBit(bits - 1).setBit(0);
    };
  }

  private BigInteger edge(int index, BigInteger m) {
    int bits = m.bitLength();
    return switch (index) {
      case 0 -> ones(bits).subtract(TWO.pow(2));
      case 1 -> m.subtract(ONE);
      case 2 -> ones(bits - 1);
      case 3 -> ONE;
      case 4 -> ONE.shiftLeft(bits - 1);
      case 5 -> ones(52);
      case 6 -> ONE.shiftLeft(52);
      case 7 -> ones(520).shiftLeft(260);
      default -> new BigInteger(bits, random).mod(m);
    };
  }

  private static BigInteger ones(int bits) {
    return ONE.shiftLeft(bits).subtract(ONE);
  }
}
