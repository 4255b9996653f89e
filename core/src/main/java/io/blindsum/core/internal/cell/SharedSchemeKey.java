package io.blindsum.core.internal.cell;

import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.cell.SharedResources.Lease;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import io.blindsum.core.scheme.SummandWriter;
import java.util.HexFormat;
import java.util.function.Function;

/**
 * A scheme's key with its tables, rings and encoders, of which this process has one for all
 * engines. Thread-safe.
 *
 * <p>A key is found by a hash of the very bytes that it is made from, so an engine gets only what
 * it could have made itself. A keyring's id and a version's number play no part, and a public key
 * never finds its secret one.
 */
final class SharedSchemeKey {
  private static final SharedResources<KeyDigest, SharedSchemeKey> KEYS =
      new SharedResources<>(shared -> shared.key.close());

  private final SchemeKey key;
  private final SharedResources<SchemeColumn, SummandWriter> writers =
      new SharedResources<>(SummandWriter::close);

  private record KeyDigest(int kind, boolean secret, String hash) {}

  private SharedSchemeKey(SchemeKey key) {
    this.key = key;
  }

  static Lease<SharedSchemeKey> ofSeed(SummandFormat format, byte[] seed) {
    return lease(format.kind(), true, seed, format::secretKey);
  }

  static Lease<SharedSchemeKey> ofPublicKey(SummandFormat format, byte[] encoded) {
    return lease(format.kind(), false, encoded, format::publicKey);
  }

  private static Lease<SharedSchemeKey> lease(
      int kind, boolean secret, byte[] material, Function<byte[], SchemeKey> source) {
    byte[] hash = Primitives.derive(material, "sharing", new byte[0], Primitives.KEY_LENGTH);
    return KEYS.lease(
        new KeyDigest(kind, secret, HexFormat.of().formatHex(hash)),
        () -> new SharedSchemeKey(source.apply(material)));
  }

  SchemeKey key() {
    return key;
  }

  /** Engines share a writer, and so its encoder's cache, if all their column's settings agree. */
  Lease<SummandWriter> writer(SchemeColumn column) {
    return writers.lease(column, () -> key.writer(column));
  }
}
