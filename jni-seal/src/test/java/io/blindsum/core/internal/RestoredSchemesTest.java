package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every scheme's cells across a jump of the wall clock. It is in this module, which has all the
 * schemes, and in core's package, to replace the clocks.
 */
class RestoredSchemesTest {
  private static final RowKey ROW = RowKey.of(ByteBuffer.allocate(4));
  private static final int RING_LENGTH = 64;

  private final Thread writer = Thread.currentThread();
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicLong wall = new AtomicLong();
  private volatile boolean holdRefills;
  private int readsUntilJump;

  private final SnapshotDetector replaced =
      Epoch.replaceDetector(new SnapshotDetector(this::readWall, () -> 0));
  private final CellEngine full = CellEngine.create(Keyring.generate());
  private CellEngine engine = full;

  @AfterEach
  void close() {
    end.complete(null);
    engine.close();
    full.close();
    Epoch.replaceDetector(replaced);
  }

  @ParameterizedTest
  @CsvSource({
    "paillier, 0, false",
    "paillier, 0, true",
    "ckks, 0, false",
    "ckks, 0, true",
    "ckks, 3, false",
    "bgv, 0, false"
  })
  void should_drop_a_full_ring_before_the_next_cell(
      String scheme, int vectorLength, boolean byWriter) {
    ColumnSpec spec = column(scheme, "direct", vectorLength, RING_LENGTH);
    if (byWriter) {
      engine = CellEngine.create(full.writerKeyring(List.of(spec)));
    }
    ColumnCipher cipher = engine.column(spec);
    Set<Thread> others = Thread.getAllStackTraces().keySet();
    seal(cipher);
    await(() -> engine.ringDepth() >= RING_LENGTH);
    holdRefills = true;
    await(() -> areRefillsWaiting(others));
    int depth = engine.ringDepth();
    ByteBuffer before = seal(cipher);
    assertThat(engine.ringDepth()).isEqualTo(depth - 1);

    wall.addAndGet(1000);
    ByteBuffer after = seal(cipher);

    // Paillier leaves the rest of the batch that the writer has just made.
    assertThat(engine.ringDepth()).isLessThanOrEqualTo(scheme.equals("paillier") ? 15 : 0);
    assertThat(stream(after)).isNotEqualTo(stream(before));
    assertThat(full.column(spec).open(after, ROW)).isEqualTo(value(spec));
  }

  @ParameterizedTest
  @ValueSource(strings = {"paillier", "ckks"})
  void should_drop_a_shared_ring_for_an_engine_that_opens_after_the_jump(String scheme) {
    ColumnSpec spec = column(scheme, "direct", 0, RING_LENGTH);
    Set<Thread> others = Thread.getAllStackTraces().keySet();
    seal(full.column(spec));
    await(() -> full.ringDepth() >= RING_LENGTH);
    holdRefills = true;
    await(() -> areRefillsWaiting(others));

    wall.addAndGet(1000);
    engine = CellEngine.create(full.keyring());
    seal(engine.column(spec));

    assertThat(full.ringDepth()).isLessThanOrEqualTo(scheme.equals("paillier") ? 15 : 0);
  }

  /** A new mask under an old nonce would seal two different cells with that nonce. */
  @ParameterizedTest
  @CsvSource({
    "symmetria, direct, 0",
    "symmetria, asenc, 0",
    "paillier, direct, 0",
    "paillier, asenc, 0",
    "ckks, direct, 0",
    "ckks, asenc, 0",
    "ckks, direct, 3",
    "bgv, direct, 0",
    "bgv, asenc, 0"
  })
  void should_take_a_new_nonce_wherever_in_a_write_the_jump_is_noticed(
      String scheme, String encoder, int vectorLength) {
    ColumnCipher cipher = engine.column(column(scheme, encoder, vectorLength, 0));
    int read = 1;
    for (; ; read++) {
      readsUntilJump = 0;
      seal(cipher);
      ByteBuffer before = seal(cipher);
      readsUntilJump = read;
      ByteBuffer during = seal(cipher);
      if (readsUntilJump > 0) {
        break;
      }
      assertThat(stream(during)).as("jump at read %s", read).isNotEqualTo(stream(before));
      assertThat(cipher.open(during, ROW)).isEqualTo(value(cipher.spec()));
    }

    assertThat(read).isGreaterThan(1);
  }

  /** A refill thread asks for the epoch before it makes a mask, so it can be held here. */
  private long readWall() {
    if (Thread.currentThread().equals(writer)) {
      if (readsUntilJump > 0 && --readsUntilJump == 0) {
        wall.addAndGet(1000);
      }
    } else if (holdRefills) {
      end.join();
    }
    return wall.get();
  }

  private static boolean areRefillsWaiting(Set<Thread> others) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("blindsum-") && !others.contains(thread))
        .allMatch(thread -> thread.getState() == Thread.State.WAITING);
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofMinutes(2)).until(condition);
  }

  private static ColumnSpec column(String scheme, String encoder, int vectorLength, int masks) {
    ColumnSpec.Builder column =
        ColumnSpec.builder("shop.orders.total", vectorLength == 0 ? "bigint" : "vector<float, 3>")
            .summable(scheme, encoder, 0);
    if (!scheme.equals("symmetria")) {
      column.options(Map.of("ring-length", String.valueOf(masks)));
    }
    return (vectorLength == 0 ? column.fixedLength(8) : column.vector(vectorLength)).build();
  }

  private static ByteBuffer value(ColumnSpec spec) {
    return ByteBuffer.allocate(spec.vectorLength() == 0 ? 8 : Float.BYTES * spec.vectorLength());
  }

  private static ByteBuffer seal(ColumnCipher cipher) {
    int vectorLength = cipher.spec().vectorLength();
    Summand summand = vectorLength == 0 ? Summand.of(0) : Summand.of(new float[vectorLength]);
    return cipher.seal(value(cipher.spec()), summand, ROW);
  }

  private static ByteBuffer stream(ByteBuffer cell) {
    return cell.slice(CellHeader.LENGTH, CellHeader.ID_LENGTH - Integer.BYTES);
  }
}
