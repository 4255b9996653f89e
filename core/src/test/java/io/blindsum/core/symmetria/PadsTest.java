package io.blindsum.core.symmetria;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Random;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PadsTest {
  private static final byte[] VALUE_KEY = Cells.seed(1);
  private static final byte[] TAG_KEY = Cells.seed(2);

  private final Pads pads = new Pads(VALUE_KEY, TAG_KEY);

  @ParameterizedTest
  @ValueSource(longs = {0, 0xffff_ffffL - 40, Long.MAX_VALUE - 40, -40})
  void should_give_each_id_its_own_pads_across_windows(long first) {
    for (int i = 0; i < 4 * Pads.WINDOW; i++) {
      assertPadsOf(0, first + i);
    }
  }

  @Test
  void should_not_take_one_streams_pads_for_anothers() {
    for (int counter = 0; counter < 8; counter++) {
      assertPadsOf(1, counter);
    }
    assertPadsOf(2, 8);
    assertPadsOf(2, (1L << 32) + 8);
    assertPadsOf(1, 9);
  }

  @Test
  void should_follow_ids_that_skip_and_go_back_between_sums() {
    Random random = new Random(1);
    long low = 0;
    for (int i = 0; i < 5000; i++) {
      low += random.nextInt(4) == 0 ? random.nextInt(-40, 41) : 1;
      assertPadsOf(7, low);
      if (random.nextInt(50) == 0) {
        Residue value = new Residue();
        Residue tag = new Residue();
        pads.addRun(7, low, 1000, value, tag);
        assertThat(value.toBigInteger()).isEqualTo(pad(VALUE_KEY, 7, low, 1000));
        assertThat(tag.toBigInteger()).isEqualTo(pad(TAG_KEY, 7, low, 1000));
      }
    }
  }

  private void assertPadsOf(long high, long low) {
    Residue value = new Residue();
    Residue tag = new Residue();
    pads.add(high, low, value, tag);
    assertThat(value.toBigInteger()).isEqualTo(pad(VALUE_KEY, high, low, 1));
    assertThat(tag.toBigInteger()).isEqualTo(pad(TAG_KEY, high, low, 1));
  }

  private static BigInteger pad(byte[] key, long high, long low, long length) {
    return aes(key, high, low).subtract(aes(key, high, low + length)).mod(Residue.MODULUS);
  }

  private static BigInteger aes(byte[] key, long high, long low) {
    BlockCipher aes = AESEngine.newInstance();
    aes.init(true, new KeyParameter(key));
    byte[] block = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    aes.processBlock(block, 0, block, 0);
    return new BigInteger(1, block);
  }
}
