package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SystemRandomTest {
  private static final Path THREAD_IO = Path.of("/proc/thread-self/io");

  @Test
  void should_ask_the_operating_system_for_every_draw() throws IOException {
    assumeTrue(Files.isReadable(THREAD_IO), "Only Linux counts a thread's system calls");
    Primitives.randomBytes(1);
    long before = readCalls();
    for (int i = 0; i < 1000; i++) {
      Primitives.randomBytes(4);
      Primitives.RANDOM.nextInt();
    }

    assertThat(readCalls() - before).isGreaterThanOrEqualTo(2000);
  }

  @Test
  void should_fill_every_byte_of_a_long_array() {
    int[] seen = new int[10_000];
    for (int draw = 0; draw < 100; draw++) {
      byte[] bytes = Primitives.randomBytes(seen.length);
      for (int i = 0; i < seen.length; i++) {
        seen[i] |= Byte.toUnsignedInt(bytes[i]);
      }
    }

    assertThat(IntStream.of(seen).distinct()).containsExactly(0xff);
  }

  private static long readCalls() throws IOException {
    return Long.parseLong(Files.readString(THREAD_IO).replaceAll("(?s).*syscr: (\\d+).*", "$1"));
  }
}
