package io.blindsum.core.symmetria;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/** An additive Symmetria ciphertext. All of it is public, the ids included. Immutable. */
public final class SymmetriaCiphertext {
  private final BigInteger value;
  private final BigInteger tag;
  private final IdWeights ids;

  SymmetriaCiphertext(BigInteger value, BigInteger tag, IdWeights ids) {
    this.value = value;
    this.tag = tag;
    this.ids = ids;
  }

  public BigInteger value() {
    return value;
  }

  public BigInteger tag() {
    return tag;
  }

  /** Each id whose pad is in this ciphertext, with the number of times that it is. */
  public SortedMap<BigInteger, BigInteger> ids() {
    SortedMap<BigInteger, BigInteger> listed = new TreeMap<>();
    ids.forEachRun(
        (first, length, weight) -> {
          for (long i = 0; i < length; i++) {
            byte[] id =
                ByteBuffer.allocate(16).putLong(first.high()).putLong(first.low() + i).array();
            listed.put(new BigInteger(1, id), weight);
          }
        });
    return listed;
  }

  IdWeights weights() {
    return ids;
  }
}
