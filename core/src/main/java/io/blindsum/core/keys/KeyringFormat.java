package io.blindsum.core.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Primitives;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** The bytes of a keyring file, as docs/format.md specifies them. */
final class KeyringFormat {
  static final int MOST_BYTES = 16 << 20;

  private static final byte[] MAGIC = "BLINDSUM".getBytes(UTF_8);
  private static final int FIRST_FORMAT = 1;
  private static final int FORMAT = 2;
  private static final int MOST_SHORT = 0xffff;

  private KeyringFormat() {}

  static byte[] seal(Keyring keyring, KeyWrapper wrapper) {
    byte[] key = Primitives.randomBytes(Primitives.KEY_LENGTH);
    byte[] nonce = Primitives.randomBytes(Primitives.NONCE_LENGTH);
    byte[] wrapped = wrapper.wrap(key.clone());
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(file)) {
      out.write(MAGIC);
      out.writeByte(formatOf(keyring));
      writeLength(out, wrapped.length);
      out.write(wrapped);
      out.write(nonce);
      out.write(
          Primitives.gcm(
              Cipher.ENCRYPT_MODE,
              new SecretKeySpec(key, "AES"),
              nonce,
              file.toByteArray(),
              writeBody(keyring)));
      out.writeInt(checksum(file.toByteArray(), file.size()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (GeneralSecurityException e) {
      throw Primitives.broken(e);
    }
    if (file.size() > MOST_BYTES) {
      throw new BlindsumException("The keyring is larger than " + MOST_BYTES + " bytes");
    }
    return file.toByteArray();
  }

  /**
   * The first release would take any version for one of format 1, and write cells that never open.
   * So it is locked out of just those keyrings that have another kind of version.
   */
  private static int formatOf(Keyring keyring) {
    return keyring.versions().stream()
            .allMatch(v -> v.cellFormat() == CellHeader.UNBOUND && !v.isEqualityOnly())
        ? FIRST_FORMAT
        : FORMAT;
  }

  static Keyring open(byte[] file, KeyWrapper wrapper) {
    int end = file.length - Integer.BYTES;
    if (end <= MAGIC.length || !Arrays.equals(file, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new BlindsumException("it is not a Blindsum keyring");
    }
    // The checksum only tells damage from a wrong passphrase. The GCM tag is what authenticates.
    if (ByteBuffer.wrap(file).getInt(end) != checksum(file, end)) {
      throw damaged();
    }
    ByteBuffer in = ByteBuffer.wrap(file, MAGIC.length, end - MAGIC.length);
    int format = in.get();
    if (format != FIRST_FORMAT && format != FORMAT) {
      throw new BlindsumException("it has a newer format than this release of Blindsum reads");
    }
    try {
      byte[] wrapped = read(in, readLength(in));
      byte[] nonce = read(in, Primitives.NONCE_LENGTH);
      byte[] associated = Arrays.copyOf(file, in.position());
      byte[] key = wrapper.unwrap(wrapped);
      if (key.length != Primitives.KEY_LENGTH || in.remaining() < Primitives.TAG_LENGTH) {
        throw damaged();
      }
      return readBody(
          Primitives.gcm(
              Cipher.DECRYPT_MODE,
              new SecretKeySpec(key, "AES"),
              nonce,
              associated,
              read(in, in.remaining())));
    } catch (BufferUnderflowException e) {
      throw damaged();
    } catch (GeneralSecurityException e) {
      throw new BlindsumException("the file was altered, or is sealed under another key");
    }
  }

  static byte[] writeBody(Keyring keyring) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(body);
    out.writeInt(HexFormat.fromHexDigits(keyring.id()));
    out.write(keyring.fingerprintKey());
    out.writeInt(keyring.activeVersion());
    writeLength(out, keyring.versions().size());
    for (KeyVersion version : keyring.versions()) {
      out.writeInt(version.number());
      out.writeLong(version.created().getEpochSecond());
      writeLength(out, version.entries().size());
      for (Map.Entry<String, byte[]> entry : version.entries().entrySet()) {
        byte[] name = entry.getKey().getBytes(UTF_8);
        writeLength(out, name.length);
        out.write(name);
        out.writeInt(entry.getValue().length);
        out.write(entry.getValue());
      }
    }
    return body.toByteArray();
  }

  static Keyring readBody(byte[] body) {
    ByteBuffer in = ByteBuffer.wrap(body);
    try {
      int id = in.getInt();
      byte[] fingerprintKey = read(in, Primitives.KEY_LENGTH);
      int active = in.getInt();
      List<KeyVersion> versions = new ArrayList<>();
      int previous = 0;
      for (int left = readLength(in); left > 0; left--) {
        KeyVersion version = readVersion(in);
        versions.add(version);
        if (version.number() <= previous
            || version.hasSecret() != versions.get(0).hasSecret()
            || version.isReader() != versions.get(0).isReader()
            || (version.isReader() && version.hasSecret())) {
          throw damaged();
        }
        previous = version.number();
      }
      Keyring keyring = new Keyring(id, fingerprintKey, active, versions);
      if (in.hasRemaining() || keyring.version(active).isEmpty()) {
        throw damaged();
      }
      return keyring;
    } catch (BufferUnderflowException e) {
      throw damaged();
    }
  }

  private static KeyVersion readVersion(ByteBuffer in) {
    int number = in.getInt();
    long created = in.getLong();
    Map<String, byte[]> entries = new HashMap<>();
    for (int left = readLength(in); left > 0; left--) {
      String name = new String(read(in, readLength(in)), UTF_8);
      entries.put(name, read(in, in.getInt()));
    }
    byte[] secret = entries.get(KeyVersion.SECRET);
    byte[] format = entries.get(KeyVersion.FORMAT);
    if (created < 0
        || (format != null && !Arrays.equals(format, new byte[] {CellHeader.ROW_BOUND}))
        || created > Instant.MAX.getEpochSecond()
        || (secret != null && secret.length != Primitives.KEY_LENGTH)) {
      throw damaged();
    }
    return new KeyVersion(number, Instant.ofEpochSecond(created), entries);
  }

  private static void writeLength(DataOutputStream out, int length) throws IOException {
    if (length > MOST_SHORT) {
      throw new BlindsumException("A part of the keyring is longer than " + MOST_SHORT);
    }
    out.writeShort(length);
  }

  private static int readLength(ByteBuffer in) {
    return Short.toUnsignedInt(in.getShort());
  }

  private static byte[] read(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw damaged();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  private static BlindsumException damaged() {
    return new BlindsumException("the file is damaged; restore it from a backup");
  }
}
