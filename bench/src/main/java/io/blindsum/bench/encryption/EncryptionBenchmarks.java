package io.blindsum.bench.encryption;

import com.n1analytics.paillier.EncryptedNumber;
import com.n1analytics.paillier.PaillierContext;
import com.n1analytics.paillier.PaillierPrivateKey;
import com.n1analytics.paillier.util.BigIntegerUtil;
import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Sustained speed on one thread. Rings are switched off, so every mask's cost is counted. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3)
@Fork(value = 1, jvmArgs = "-Xmx1g")
public class EncryptionBenchmarks {
  @Benchmark
  public byte[] aesGcm(BareGcm state) throws GeneralSecurityException {
    state.nonce.putLong(0, state.counter++);
    state.cipher.init(
        Cipher.ENCRYPT_MODE, state.key, new GCMParameterSpec(128, state.nonce.array()));
    return state.cipher.doFinal(state.value);
  }

  @Benchmark
  public ByteBuffer symmetriaSeal(SymmetriaColumn state) {
    return state.column.sealNext();
  }

  @Benchmark
  public ByteBuffer symmetriaOpen(SymmetriaColumn state) {
    return state.column.open(state.cell);
  }

  @Benchmark
  public EncryptedNumber javallier(Javallier state) {
    return state.context.encrypt(state.random.nextLong(1L << 32)).obfuscate();
  }

  @Benchmark
  public ByteBuffer paillier(PaillierColumn state) {
    return state.column.sealNext();
  }

  /** The least that any authenticated cell costs: a reused cipher sealing 8 bytes. */
  @State(Scope.Thread)
  public static class BareGcm {
    final Cipher cipher = Primitives.newGcm();
    final SecretKey key = new SecretKeySpec(Primitives.randomBytes(Primitives.KEY_LENGTH), "AES");
    final ByteBuffer nonce = ByteBuffer.allocate(Primitives.NONCE_LENGTH);
    final byte[] value = new byte[Long.BYTES];
    long counter;
  }

  @State(Scope.Thread)
  public static class SymmetriaColumn {
    final MeasuredColumn column = new MeasuredColumn("symmetria", "direct", Map.of());
    final ByteBuffer cell = column.sealNext();
  }

  @State(Scope.Thread)
  public static class Javallier {
    final PaillierContext context =
        PaillierPrivateKey.create(3072).getPublicKey().createSignedContext();
    final Random random = new Random(1);

    @Setup
    public void requireGmp() {
      if (!BigIntegerUtil.USE_GMP) {
        throw new IllegalStateException(
            "javallier did not load GMP, so the comparison would be unfair");
      }
    }
  }

  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH sets the fields.
  public static class PaillierColumn {
    /** An encoder, or a variant of {@code direct}. */
    @Param({
      "direct",
      "rache",
      "incremental-rache",
      "asenc",
      "fsenc",
      "short-exponent",
      "public-key"
    })
    public String variant;

    MeasuredColumn column;

    @Setup
    public void open() {
      boolean shortExponent = variant.equals("short-exponent");
      boolean asWriter = variant.equals("public-key");
      column =
          new MeasuredColumn(
              "paillier",
              shortExponent || asWriter ? "direct" : variant,
              Map.of("ring-length", "0", "short-exponent", String.valueOf(shortExponent)),
              asWriter);
    }

    @TearDown
    public void close() {
      column.close();
    }
  }
}
