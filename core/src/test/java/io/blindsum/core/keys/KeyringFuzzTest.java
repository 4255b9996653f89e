package io.blindsum.core.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyringFuzzTest {
  private final Keyring keyring = Keyring.generate().rotate().activate();
  private final Random random = new Random(8);

  @Test
  void should_refuse_every_mutated_file_even_with_its_checksum_mended() throws Exception {
    KeyWrapper wrapper = TestWrappers.pkcs12(1);
    byte[] file = KeyringFormat.seal(keyring, wrapper);
    for (int round = 0; round < 10_000; round++) {
      byte[] mutated = Mutations.of(file, random);
      if (round % 4 != 0 && mutated.length >= 4) {
        CRC32 crc = new CRC32();
        crc.update(mutated, 0, mutated.length - 4);
        ByteBuffer.wrap(mutated).putInt(mutated.length - 4, (int) crc.getValue());
      }
      assertThat(Mutations.isAccepted(() -> KeyringFormat.open(mutated, wrapper)))
          .isEqualTo(Arrays.equals(mutated, file));
    }
  }

  @Test
  void should_parse_or_refuse_any_body() throws IOException {
    byte[] body = KeyringFormat.writeBody(keyring);
    long accepted =
        Stream.generate(() -> Mutations.of(body, random))
            .limit(10_000)
            .filter(mutated -> Mutations.isAccepted(() -> KeyringFormat.readBody(mutated)))
            .count();
    assertThat(accepted).isBetween(1L, 9_999L);
  }

  @ParameterizedTest
  @CsvSource({"2147483647, 2", "-1, 2", "0, 2", "262145, 2", "19456, 0", "19456, 127", "19456, -1"})
  void should_refuse_outlandish_passphrase_costs_before_paying_them(int memory, byte passes) {
    byte[] wrapped = ByteBuffer.allocate(70).put((byte) 'P').putInt(memory).put(passes).array();
    assertThatThrownBy(() -> Passphrase.wrapper(TestWrappers.PASSWORD).unwrap(wrapped))
        .hasMessageContaining("out of range");
  }
}
