package io.blindsum.core.internal.cell;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.IdRuns;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IdRunsFormatTest {
  @Test
  void should_give_back_every_id_as_often_as_it_was_added() {
    long[] halves = {0, -1, 1, Long.MIN_VALUE};
    long[] counters = {0, 60, 0x7fff_fff0L, 0xffff_ffd0L};
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      IdRuns ids = new IdRuns();
      List<String> added = new ArrayList<>();
      for (int run = 0; run < round; run++) {
        long high = halves[random.nextInt(4)];
        long low =
            halves[random.nextInt(3)] << 32 | (counters[random.nextInt(4)] + random.nextInt(44));
        int length = 1 + random.nextInt(4);
        ids.add(high, low, length);
        spell(added, high, low, length);
      }

      ByteBuffer bytes = ByteBuffer.wrap(IdRunsFormat.write(ids));
      IdRuns read = new IdRuns();
      IdRunsFormat.read(bytes, added.size(), read);

      List<String> returned = new ArrayList<>();
      read.forEachRun((high, low, length) -> spell(returned, high, low, length));
      assertThat(returned.stream().sorted().toList()).isEqualTo(added.stream().sorted().toList());
      assertThat(bytes.remaining()).isZero();
    }
  }

  private static void spell(List<String> ids, long high, long low, long length) {
    for (long i = 0; i < length; i++) {
      ids.add(high + ":" + (low + i));
    }
  }
}
