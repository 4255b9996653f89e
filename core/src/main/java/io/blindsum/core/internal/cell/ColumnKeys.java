package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Lazy;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.ScratchPool;
import io.blindsum.core.internal.ScratchPool.Loan;
import io.blindsum.core.keys.KeyVersion;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.hpke.HPKEContextWithEncapsulation;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;

/** The keys of one column's sealed copies under one key version. Thread-safe. */
final class ColumnKeys {
  private static final byte[] HPKE_INFO = "blindsum/writer".getBytes(UTF_8);
  private static final String HMAC = "HmacSHA256";

  private final KeyVersion version;
  private final String context;
  private final Lazy<byte[]> sealingKey;
  private final Lazy<X25519PrivateKeyParameters> privateKey;
  private final ScratchPool<Mac> macs;

  /** A stream's sealing key, and the cell bytes from the stream to the sealed copy that name it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record StreamKey(byte[] prefix, SecretKey key) {}

  ColumnKeys(KeyVersion version, String context) {
    this.version = version;
    this.context = context;

    sealingKey = new Lazy<>(() -> ReaderKeys.columnKey(version, ReaderKeys.SEAL, context));
    privateKey =
        new Lazy<>(
            () ->
                new X25519PrivateKeyParameters(
                    ReaderKeys.columnKey(version, ReaderKeys.HPKE, context)));
    macs = new ScratchPool<>(this::newMac);
  }

  /** Adds what a writer keyring needs to write this column. */
  void grantTo(Map<String, byte[]> grants) {
    grants.put("hpke/" + context, privateKey.get().generatePublicKey().getEncoded());
    grants.put("mac/" + context, macKey());
  }

  /** Draws a new stream. Its prefix starts with the header and has a zero counter. */
  StreamKey newStream(CellHeader header, boolean byWriter) {
    byte[] stream = Primitives.randomBytes(CellLayout.STREAM_LENGTH);
    ByteBuffer prefix = ByteBuffer.allocate(CellLayout.sealedOffset(byWriter));
    prefix.put(header.toBytes()).put(stream).putInt(0);
    if (!byWriter) {
      return new StreamKey(prefix.put(CellLayout.BY_FULL_KEYRING).array(), symmetricKey(stream));
    }
    byte[] publicKey =
        version
            .grant("hpke/" + context)
            .orElseThrow(
                () -> new BlindsumException("this writer keyring was not exported for the column"));
    HPKEContextWithEncapsulation sender =
        hpke().setupBaseS(new X25519PublicKeyParameters(publicKey), HPKE_INFO);
    prefix.put(CellLayout.BY_WRITER).put(sender.getEncapsulation());
    return new StreamKey(prefix.array(), aes(sender.export(stream, Primitives.KEY_LENGTH)));
  }

  /** Derives the key of a stored cell's stream. */
  StreamKey streamOf(byte[] cell, boolean byWriter) {
    byte[] prefix = Arrays.copyOf(cell, CellLayout.sealedOffset(byWriter));
    byte[] stream = Arrays.copyOfRange(cell, CellLayout.STREAM, CellLayout.COUNTER);
    if (!byWriter) {
      return new StreamKey(prefix, symmetricKey(stream));
    }
    X25519PrivateKeyParameters secret = privateKey.get();
    byte[] encapsulated = Arrays.copyOfRange(prefix, CellLayout.ENCAPSULATED, prefix.length);
    try {
      AsymmetricCipherKeyPair pair =
          new AsymmetricCipherKeyPair(secret.generatePublicKey(), secret);
      return new StreamKey(
          prefix,
          aes(
              hpke()
                  .setupBaseR(encapsulated, pair, HPKE_INFO)
                  .export(stream, Primitives.KEY_LENGTH)));
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw CellLayout.damaged(); // A point of small order.
    }
  }

  /** The MAC by which a writer shows that the server did not make the cell. */
  byte[] mac(byte[] cell, int sealedEnd, byte[] digest, byte[] binding, byte[] row) {
    try (Loan<Mac> loan = macs.borrow()) {
      Mac mac = loan.item();
      mac.reset();
      mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(sealedEnd).array());
      mac.update(cell, 0, sealedEnd);
      mac.update(digest);
      mac.update(binding);
      return Arrays.copyOf(mac.doFinal(row), CellLayout.MAC_LENGTH);
    }
  }

  private Mac newMac() {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(macKey(), HMAC));
      return mac;
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
  }

  private byte[] macKey() {
    return version
        .grant("mac/" + context)
        .orElseGet(() -> ReaderKeys.columnKey(version, ReaderKeys.MAC, context));
  }

  private SecretKey symmetricKey(byte[] stream) {
    return aes(Primitives.derive(sealingKey.get(), "stream", stream, Primitives.KEY_LENGTH));
  }

  private static SecretKey aes(byte[] key) {
    return new SecretKeySpec(key, "AES");
  }

  private static HPKE hpke() {
    return new HPKE(
        HPKE.mode_base, HPKE.kem_X25519_SHA256, HPKE.kdf_HKDF_SHA256, HPKE.aead_AES_GCM256);
  }
}
