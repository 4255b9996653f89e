package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Encrypter;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** A process that encrypts some values, and prints how much it holds after each fifth of them. */
public final class MemoryProbe {
  static final int STEPS = 5;

  private MemoryProbe() {}

  /** Takes a contender and then the values. What it opens ends with the process. */
  public static void main(String[] arguments) {
    long[] values = Arrays.stream(arguments).skip(1).mapToLong(Long::parseLong).toArray();
    String[] name = arguments[0].split("-", 2);
    Encrypter<?> encrypter =
        switch (name[0]) {
          case "javallier" -> new Javallier();
          case "published" ->
              BareScheme.paillier(false)
                  .published(name[1], Arrays.stream(values).max().orElseThrow());
          default -> new CellMakers().sustained(name[0], name[1]);
        };
    measure(encrypter, values);
  }

  /** Ciphertexts are added to a total and dropped, as they would be sent and dropped. */
  private static <C> void measure(Encrypter<C> encrypter, long[] values) {
    BigInteger total = BigInteger.ZERO;
    for (int step = 0; step < STEPS; step++) {
      int from = values.length * step / STEPS;
      int to = values.length * (step + 1) / STEPS;
      if (from < to) {
        total = total.add(totalOf(encrypter, Arrays.copyOfRange(values, from, to)));
      }
      System.gc();
      System.out.println(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + Malloc.bytes());
    }
    Encrypter.requireTotal(total, values);
  }

  private static <C> BigInteger totalOf(Encrypter<C> encrypter, long[] values) {
    List<C> ciphertexts = Arrays.stream(values).mapToObj(encrypter::encrypt).toList();
    return encrypter.total(ciphertexts);
  }
}
