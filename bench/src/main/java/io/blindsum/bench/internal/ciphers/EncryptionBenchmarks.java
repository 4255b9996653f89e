package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.core.internal.Primitives;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Operations of less than a microsecond, on one thread. A call takes a batch of values, so that all
 * its results can be checked off the clock.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(EncryptionBenchmarks.VALUES)
@Warmup(iterations = 4)
@Fork(value = 1, jvmArgs = "-Xmx1g")
@State(Scope.Thread)
public class EncryptionBenchmarks {
  static final int VALUES = 1024;

  private final long[] values = Sampler.randomValues(VALUES, 1L << 32);
  private final byte[] seed = BareScheme.newSeed();
  private final SecretKey key = new SecretKeySpec(seed, "AES");
  private final Cipher cipher = Primitives.newGcm();
  private final ByteBuffer nonce = ByteBuffer.allocate(Primitives.NONCE_LENGTH);
  private final ByteBuffer plain = ByteBuffer.allocate(Long.BYTES);
  private final AesGcm aesGcm = new AesGcm(seed);
  private final CellMaker column = new CellMakers().sustained("symmetria", "direct");
  private final List<ByteBuffer> stored = Arrays.stream(values).mapToObj(column::encrypt).toList();
  private long counter;

  /** Adds up what the last call made. */
  private Supplier<BigInteger> total = () -> BigInteger.ZERO;

  /** The least that any authenticated cell costs: a reused cipher and a counter for its nonce. */
  @Benchmark
  public void aesGcm() throws GeneralSecurityException {
    long first = counter;
    List<byte[]> sealed = new ArrayList<>(VALUES);
    for (long value : values) {
      cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonceOf(counter++)));
      sealed.add(cipher.doFinal(plain.putLong(0, value).array()));
    }
    total = () -> aesGcm.total(withNonces(sealed, first));
  }

  /** The same with a random nonce, which needs no agreement between writers. */
  @Benchmark
  public void aesGcmRandomNonce() {
    seal(aesGcm);
  }

  @Benchmark
  public void symmetriaSeal() {
    seal(column);
  }

  @Benchmark
  public void symmetriaOpen() {
    long sum = 0;
    for (ByteBuffer cell : stored) {
      sum += column.open(cell);
    }
    BigInteger opened = BigInteger.valueOf(sum);
    total = () -> opened;
  }

  @TearDown(Level.Invocation)
  public void check() {
    Encrypter.requireTotal(total.get(), values);
  }

  private void seal(Encrypter<ByteBuffer> encrypter) {
    List<ByteBuffer> cells = new ArrayList<>(VALUES);
    for (long value : values) {
      cells.add(encrypter.encrypt(value));
    }
    total = () -> encrypter.total(cells);
  }

  private List<ByteBuffer> withNonces(List<byte[]> sealed, long first) {
    List<ByteBuffer> cells = new ArrayList<>();
    for (byte[] each : sealed) {
      cells.add(ByteBuffer.wrap(Primitives.concatenate(nonceOf(first + cells.size()), each)));
    }
    return cells;
  }

  private byte[] nonceOf(long count) {
    return nonce.putLong(0, count).array();
  }
}
