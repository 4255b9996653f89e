package io.blindsum.seal.internal.bfv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BfvTest {
  private static final int SLOTS = 8192;
  private static final int LEVEL = 3;
  private static final BfvParameters PARAMETERS =
      new BfvParameters(SLOTS, 65537, List.of(40, 48, 50, 50), List.of(1, 4), true);
  private static final BfvKey KEY = new BfvKey(PARAMETERS, BfvKey.newSecret(PARAMETERS));
  private static final byte[] KEYS = KEY.evaluationKeys();
  private static final BfvEvaluator EVALUATOR =
      BfvEvaluator.read(PARAMETERS, ByteBuffer.wrap(KEYS));

  private final long[] slots = new Random(1).longs(SLOTS, -100, 100).toArray();
  private final BfvCiphertext fresh = KEY.encrypt(slots, LEVEL);

  @Test
  void should_compute_slot_by_slot_through_the_byte_layout() {
    BfvCiphertext sent =
        BfvCiphertext.read(PARAMETERS, LEVEL, ByteBuffer.wrap(fresh.toBytes(PARAMETERS)));
    BfvCiphertext product = EVALUATOR.multiply(sent, EVALUATOR.rotate(sent, 6));
    BfvCiphertext square = EVALUATOR.multiply(sent, EVALUATOR.encode(slots, LEVEL));

    BfvCiphertext result =
        EVALUATOR.shrink(EVALUATOR.add(EVALUATOR.subtract(product, square), sent));

    int row = SLOTS / 2;
    long[] expected = new long[SLOTS];
    Arrays.setAll(expected, i -> slots[i] * (slots[i / row * row + (i + 6) % row] - slots[i] + 1));
    assertThat(KEY.decrypt(result)).isEqualTo(expected);
  }

  @Test
  void should_carry_zeros_that_seal_would_call_transparent() {
    BfvCiphertext zero = EVALUATOR.multiply(fresh, EVALUATOR.encode(new long[SLOTS], LEVEL));
    BfvCiphertext difference = EVALUATOR.rotate(EVALUATOR.subtract(fresh, fresh), 1);

    BfvCiphertext result =
        EVALUATOR.shrink(EVALUATOR.add(EVALUATOR.multiply(zero, fresh), difference));

    assertThat(KEY.decrypt(result)).containsOnly(0);
  }

  @Test
  void should_refuse_to_decrypt_once_the_noise_budget_is_spent() {
    BfvCiphertext power = fresh;
    for (int depth = 0; depth < 6; depth++) {
      power = EVALUATOR.multiply(power, power);
    }
    BfvCiphertext spent = power;

    assertThatThrownBy(() -> KEY.decrypt(spent)).hasMessageContaining("no noise budget");
  }

  @Test
  void should_refuse_to_decrypt_under_another_key() {
    try (BfvKey other = new BfvKey(PARAMETERS, BfvKey.newSecret(PARAMETERS))) {
      assertThatThrownBy(() -> other.decrypt(fresh)).hasMessageContaining("no noise budget");
    }
  }

  @Test
  void should_check_every_length_and_coefficient() {
    byte[] ciphertext = fresh.toBytes(PARAMETERS);
    Arrays.fill(ciphertext, ciphertext.length - 7, ciphertext.length, (byte) -1);
    byte[] keys = KEYS.clone();
    Arrays.fill(keys, keys.length - 7, keys.length, (byte) -1);

    assertThatThrownBy(() -> BfvCiphertext.read(PARAMETERS, LEVEL, ByteBuffer.wrap(ciphertext)))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> BfvCiphertext.read(PARAMETERS, LEVEL, ByteBuffer.allocate(99)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> BfvEvaluator.read(PARAMETERS, ByteBuffer.wrap(keys)))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> BfvEvaluator.read(PARAMETERS, ByteBuffer.allocate(99)))
        .hasMessageContaining("not 99");
  }

  @Test
  void should_throw_rather_than_crash_on_operands_that_do_not_fit() {
    long[] negative = new long[2 * SLOTS];
    negative[SLOTS] = -1;

    assertThatThrownBy(() -> EVALUATOR.multiply(fresh, EVALUATOR.encode(slots, 1)))
        .hasMessageContaining("wrong length");
    assertThatThrownBy(() -> EVALUATOR.multiply(fresh, KEY.encrypt(slots, 2)))
        .hasMessageContaining("wrong length");
    assertThatThrownBy(() -> EVALUATOR.dot(List.of(fresh), List.of()))
        .hasMessageContaining("missing");
    assertThatThrownBy(() -> EVALUATOR.shrink(new BfvCiphertext(negative, 1, false)))
        .hasMessageContaining("out of range");
    assertThatThrownBy(() -> KEY.encrypt(slots, 9)).hasMessageContaining("no such level");
    assertThatThrownBy(() -> KEY.encrypt(new long[SLOTS + 1], 1))
        .isInstanceOf(BlindsumException.class);
  }

  @Test
  void should_refuse_parameters_below_128_bit_security() {
    BfvParameters weak = new BfvParameters(SLOTS, 65537, List.of(60, 60, 60, 60), List.of(), false);

    assertThatThrownBy(() -> new BfvKey(weak, BfvKey.newSecret(weak)))
        .hasMessageContaining("security");
  }
}
