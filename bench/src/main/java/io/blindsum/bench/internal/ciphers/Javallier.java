package io.blindsum.bench.internal.ciphers;

import com.n1analytics.paillier.PaillierPrivateKey;
import com.n1analytics.paillier.PaillierPublicKey;
import com.n1analytics.paillier.util.BigIntegerUtil;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Lazy;
import java.math.BigInteger;
import java.util.List;

/** Textbook Paillier at 3072 bits, by javallier on GMP. Thread-safe. */
final class Javallier implements Encrypter<BigInteger> {
  /** Finding a key takes seconds, and one will do for a process. */
  private static final Lazy<PaillierPrivateKey> KEY =
      new Lazy<>(() -> PaillierPrivateKey.create(3072));

  private final PaillierPublicKey publicKey = KEY.get().getPublicKey();

  public Javallier() {
    if (!BigIntegerUtil.USE_GMP) {
      throw new BlindsumException("javallier did not load GMP, so a comparison would be unfair.");
    }
  }

  /** With the mask, which a context's {@code encrypt} leaves out, and with no encoding step. */
  @Override
  public BigInteger encrypt(long value) {
    return publicKey.raw_encrypt(BigInteger.valueOf(value).mod(publicKey.getModulus()));
  }

  public BigInteger add(BigInteger left, BigInteger right) {
    return publicKey.raw_add(left, right);
  }

  @Override
  public BigInteger total(List<BigInteger> ciphertexts) {
    BigInteger plain = KEY.get().raw_decrypt(ciphertexts.stream().reduce(this::add).orElseThrow());
    BigInteger n = publicKey.getModulus();
    return plain.compareTo(n.shiftRight(1)) > 0 ? plain.subtract(n) : plain;
  }
}
