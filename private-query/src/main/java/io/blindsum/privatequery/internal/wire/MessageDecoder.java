package io.blindsum.privatequery.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/**
 * Reads what {@link MessageEncoder} wrote, trusting none of it: any fault is a {@link Rejection}
 * with status 400, and no claimed length is allocated before its bytes are seen. Not thread-safe.
 */
public final class MessageDecoder {
  private final ByteBuffer buffer;

  public MessageDecoder(byte[] message) {
    require(message.length >= 2 * Integer.BYTES, "it is too short");
    int length = message.length - Integer.BYTES;
    CRC32C checksum = new CRC32C();
    checksum.update(message, 0, length);
    buffer = ByteBuffer.wrap(message);
    require(buffer.getInt(length) == (int) checksum.getValue(), "its checksum is wrong");
    int version = buffer.limit(length).getInt();
    require(
        version == MessageEncoder.VERSION,
        "it has version " + version + ", not " + MessageEncoder.VERSION);
  }

  /** Rejects the message, for the given reason, unless the condition holds. */
  public static void require(boolean condition, String fault) {
    if (!condition) {
      throw new Rejection(Rejection.MALFORMED, "The message is malformed: " + fault + ".");
    }
  }

  /** Reads an integer from 0 to {@code most}. */
  public int integer(int most) {
    int value = holding(Integer.BYTES).getInt();
    require(value >= 0 && value <= most, "a count or an index is out of range");
    return value;
  }

  public <T extends Enum<T>> T choice(Class<T> type) {
    String name = text(Byte.MAX_VALUE);
    Optional<T> value =
        Arrays.stream(type.getEnumConstants()).filter(one -> one.name().equals(name)).findAny();
    require(value.isPresent(), "it names an unknown " + type.getSimpleName());
    return value.orElseThrow();
  }

  public boolean flag() {
    return integer(1) == 1;
  }

  public long number() {
    return holding(Long.BYTES).getLong();
  }

  /** Returns a view of the next field, without copying it. */
  public ByteBuffer view() {
    int length = integer(Integer.MAX_VALUE);
    ByteBuffer view = holding(length).slice(buffer.position(), length);
    buffer.position(buffer.position() + length);
    return view;
  }

  public byte[] bytes(int most) {
    ByteBuffer view = view();
    require(view.remaining() <= most, "a field is too long");
    byte[] bytes = new byte[view.remaining()];
    view.get(bytes);
    return bytes;
  }

  public String text(int mostBytes) {
    return new String(bytes(mostBytes), UTF_8);
  }

  public <T> List<T> list(int most, Supplier<T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = integer(most); left > 0; left--) {
      items.add(reader.get());
    }
    return Collections.unmodifiableList(items);
  }

  public BfvCiphertext ciphertext(BfvParameters parameters, int level) {
    return unpack(view(), parameters, level);
  }

  /**
   * Reads a list of ciphertexts that stay packed in the message. Each is checked and unpacked
   * whenever it is fetched. The list is thread-safe.
   */
  public List<BfvCiphertext> packedCiphertexts(int most, BfvParameters parameters, int level) {
    List<ByteBuffer> views = list(most, this::view);
    return new AbstractList<>() {
      @Override
      public BfvCiphertext get(int index) {
        return unpack(views.get(index).duplicate(), parameters, level);
      }

      @Override
      public int size() {
        return views.size();
      }
    };
  }

  private static BfvCiphertext unpack(ByteBuffer view, BfvParameters parameters, int level) {
    require(
        view.remaining() == parameters.ciphertextBytes(level), "a ciphertext has the wrong length");
    try {
      return BfvCiphertext.read(parameters, level, view);
    } catch (BlindsumException e) {
      throw new Rejection(Rejection.MALFORMED, "The message is malformed. " + e.getMessage());
    }
  }

  /** Checks that nothing is left over. */
  public void finish() {
    require(!buffer.hasRemaining(), "it goes on after its end");
  }

  private ByteBuffer holding(int length) {
    require(buffer.remaining() >= length, "it is cut short");
    return buffer;
  }
}
