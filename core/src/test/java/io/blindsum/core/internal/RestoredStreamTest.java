package io.blindsum.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.symmetria.Symmetria;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RestoredStreamTest {
  private static final int STREAM_LENGTH = 12;

  @AutoClose private final FakeClocks clocks = new FakeClocks();
  @AutoClose private final CellEngine engine = CellEngine.create(Keyring.generate());
  private final ColumnCipher cipher = engine.column(Cells.summable("symmetria"));

  static ByteBuffer stream(ByteBuffer cell) {
    return cell.slice(CellHeader.LENGTH, STREAM_LENGTH);
  }

  @Test
  void should_move_to_one_new_stream_at_the_next_cell() {
    List<ByteBuffer> before = seal(100);
    clocks.jump(1000);
    List<ByteBuffer> after = seal(100);

    List<ByteBuffer> all = new ArrayList<>(before);
    all.addAll(after);
    assertThat(after).map(RestoredStreamTest::stream).doesNotContain(stream(before.get(0)));
    assertThat(all.stream().map(RestoredStreamTest::stream).distinct()).hasSize(2);
    assertThat(Cells.sum(cipher, all)).isEqualTo(2 * 5050);
  }

  @Test
  void should_move_a_writer_keyring_to_a_new_stream() {
    try (CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(Cells.sealed())))) {
      ByteBuffer before = Cells.seal(writer.column(Cells.sealed()), 1);
      clocks.jump(1000);
      ByteBuffer after = Cells.seal(writer.column(Cells.sealed()), 2);

      assertThat(stream(after)).isNotEqualTo(stream(before));
      assertThat(engine.column(Cells.sealed()).open(after, Cells.ROW).getLong()).isEqualTo(2);
    }
  }

  @Test
  void should_check_the_epoch_only_once_the_counter_is_out_of_other_threads_reach() {
    seal(1);
    List<ByteBuffer> rival = new ArrayList<>();
    clocks.beforeWallReads(
        () -> {
          clocks.beforeWallReads(() -> {});
          rival.add(Cells.seal(cipher, 2));
        });

    assertThat(counter(Cells.seal(cipher, 1))).isEqualTo(1);
    assertThat(rival).map(RestoredStreamTest::counter).containsExactly(2);
  }

  @Test
  void should_write_right_cells_on_many_threads_if_the_clock_never_stops_jumping() {
    clocks.beforeWallReads(() -> clocks.jump(1000));
    List<ByteBuffer> cells =
        LongStream.rangeClosed(1, 1000).parallel().mapToObj(i -> Cells.seal(cipher, i)).toList();

    assertThat(cells.stream().map(cell -> cell.slice(CellHeader.LENGTH, CellHeader.ID_LENGTH)))
        .doesNotHaveDuplicates();
    assertThat(Cells.sum(cipher, cells)).isEqualTo(500_500);
  }

  @Test
  void should_move_the_bare_scheme_to_new_ids() {
    Symmetria scheme = Symmetria.fromSeed(Cells.seed(1));
    BigInteger first = nextId(scheme);
    assertThat(nextId(scheme)).isEqualTo(first.add(BigInteger.ONE));
    clocks.jump(1000);

    assertThat(nextId(scheme).shiftRight(Integer.SIZE))
        .isNotEqualTo(first.shiftRight(Integer.SIZE));
  }

  private List<ByteBuffer> seal(int count) {
    return LongStream.rangeClosed(1, count).mapToObj(i -> Cells.seal(cipher, i)).toList();
  }

  private static int counter(ByteBuffer cell) {
    return cell.getInt(CellHeader.LENGTH + STREAM_LENGTH);
  }

  private static BigInteger nextId(Symmetria scheme) {
    return scheme.encrypt(BigInteger.ONE).ids().firstKey();
  }
}
