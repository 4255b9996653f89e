package io.blindsum.core.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Cells;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ReaderKeys;
import io.blindsum.core.sum.PartialSum;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ReaderKeyringTest {
  private static final Map<String, String> SMALL =
      Map.of("ring-length", "0", "modulus-bits", "2048");
  private static final List<ColumnSpec> GIVEN = columns("hr.staff.");
  private static final List<ColumnSpec> OTHERS = columns("hr.staff.other_");
  private static final Keyring FIRST = Keyring.generate();
  private static final Keyring FULL = FIRST.rotate().activate();
  private static final Keyring READER = ReaderKeys.export(FULL, GIVEN);

  /** Every purpose for which format.md derives a key. */
  private static final List<String> PURPOSES =
      List.of(
          "seal",
          "equality",
          "hpke",
          "mac",
          "scheme",
          "cache",
          "fingerprint/cache",
          "symmetria-f",
          "symmetria-g",
          "symmetria-alpha");

  private static final List<CellEngine> ENGINES =
      List.of(CellEngine.create(FIRST), CellEngine.create(FULL));

  private static List<ColumnSpec> columns(String prefix) {
    return List.of(
        ColumnSpec.builder(prefix + "note", "bigint").build(),
        ColumnSpec.builder(prefix + "email", "bigint").equality(1).build(),
        ColumnSpec.builder(prefix + "salary", "bigint").summable("symmetria", "direct", 0).build(),
        ColumnSpec.builder(prefix + "bonus", "bigint")
            .summable("paillier", "direct", 0)
            .options(SMALL)
            .build());
  }

  @AfterAll
  static void close() {
    ENGINES.forEach(CellEngine::close);
  }

  /**
   * A cell of the value 7 from each version, and from a writer keyring if one can write the column.
   */
  private static List<ByteBuffer> cellsOf(ColumnSpec column) {
    List<ByteBuffer> cells = new ArrayList<>();
    for (CellEngine engine : ENGINES) {
      cells.add(Cells.seal(engine.column(column), 7));
      if (engine.isWritableByWriter(column)) {
        try (CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(column)))) {
          cells.add(Cells.seal(writer.column(column), 7));
        }
      }
    }
    return cells;
  }

  @Test
  void should_open_its_columns_of_every_version_and_author_after_it_was_stored()
      throws IOException {
    Keyring stored = KeyringFormat.readBody(KeyringFormat.writeBody(READER));
    assertThat(stored.isReader()).isTrue();
    assertThat(stored.isWriter() || stored.isFull()).isFalse();
    try (CellEngine reader = CellEngine.create(stored)) {
      for (ColumnSpec column : GIVEN) {
        assertThat(cellsOf(column))
            .allMatch(cell -> reader.column(column).open(cell, Cells.ROW).getLong() == 7);
      }
      for (ColumnSpec column : OTHERS) {
        for (ByteBuffer cell : cellsOf(column)) {
          assertThatThrownBy(() -> reader.column(column).open(cell, Cells.ROW))
              .hasMessageContainingAll(column.context(), "not exported");
        }
      }
    }
  }

  @Test
  void should_decrypt_the_symmetria_sums_of_its_own_column_alone() {
    PartialSum sum = new PartialSum();
    cellsOf(GIVEN.get(2)).forEach(sum::add);
    assertThat(sum.decrypt(READER, GIVEN.get(2))).isEqualTo("14");

    try (CellEngine reader = CellEngine.create(READER)) {
      assertThat(reader.column(GIVEN.get(2)).decryptsSums()).isTrue();
      for (ColumnSpec column : List.of(GIVEN.get(3), OTHERS.get(2))) {
        assertThat(reader.column(column).decryptsSums()).isFalse();
        assertThatThrownBy(() -> Cells.sum(reader.column(column), cellsOf(column)))
            .hasMessageContainingAll(column.context(), "no key for sums");
      }
    }
  }

  @Test
  void should_neither_write_nor_change_nor_export() {
    try (CellEngine reader = CellEngine.create(READER)) {
      assertThatThrownBy(() -> Cells.seal(reader.column(GIVEN.get(0)), 1))
          .hasMessageContaining("does not write");
      assertThatThrownBy(() -> CachePlan.of(reader, GIVEN)).hasMessageContaining("no cache");
      for (Runnable action :
          List.<Runnable>of(
              READER::rotate,
              READER::activate,
              () -> READER.retire(1),
              () -> ReaderKeys.export(READER, GIVEN),
              () -> reader.writerKeyring(List.of(GIVEN.get(0))),
              () -> PartialSum.withPublicKeys(READER))) {
        assertThatThrownBy(action::run).hasMessageContainingAll("reader keyring", "full keyring");
      }
    }
  }

  @Test
  void should_give_a_narrowed_version_to_equality_columns_alone() {
    Keyring reader = ReaderKeys.export(FULL.narrow(1), GIVEN);

    assertThat(reader.versions().get(0).entries())
        .containsOnlyKeys("format", "reader", "equality-only", "read/equality/hr.staff.email");
  }

  /** The same search breaks everything when it starts from the full keyring, so it can succeed. */
  @Test
  void should_hold_nothing_from_which_the_key_of_another_column_follows() {
    Set<ByteBuffer> fromReader = derivable(READER);
    Set<ByteBuffer> fromFull = derivable(FULL);

    assertThat(fromReader).doesNotContainAnyElementsOf(forbiddenKeys());
    assertThat(fromFull).containsAll(forbiddenKeys());
    for (ColumnSpec column : OTHERS) {
      for (ByteBuffer cell : cellsOf(column)) {
        assertThat(opens(held(READER), column, cell)).as(column.context()).isFalse();
        assertThat(opens(held(FULL), column, cell)).as(column.context()).isTrue();
      }
    }
  }

  /**
   * The secrets, the seeds that columns share, the caches' keys and all keys of the other columns.
   */
  private static Set<ByteBuffer> forbiddenKeys() {
    List<byte[]> keys = new ArrayList<>(List.of(FULL.fingerprintKey()));
    for (KeyVersion version : FULL.versions()) {
      byte[] number = ByteBuffer.allocate(4).putInt(version.number()).array();
      keys.addAll(
          List.of(
              version.entries().get("secret"),
              version.deriveSecret("cache", number),
              FULL.fingerprint("cache", number)));
      for (int kind : List.of(3, 4, 5, 16, 17, 19, 20)) {
        keys.add(version.deriveSecret("scheme", new byte[] {(byte) kind}));
      }
      for (String purpose : PURPOSES.subList(0, 4)) {
        OTHERS.forEach(
            column -> keys.add(version.deriveSecret(purpose, column.context().getBytes(UTF_8))));
      }
    }
    for (CellEngine engine : ENGINES) {
      CellHeader header = engine.column(OTHERS.get(2)).currentHeader();
      byte[] seed =
          FULL.version(header.keyVersion()).orElseThrow().deriveSecret("scheme", new byte[] {3});
      for (String purpose : PURPOSES.subList(7, 10)) {
        keys.add(Primitives.derive(seed, purpose, symmetriaInfo(header), 32));
      }
    }
    return keys.stream().map(ByteBuffer::wrap).collect(Collectors.toSet());
  }

  private static byte[] symmetriaInfo(CellHeader header) {
    return Primitives.concatenate(header.toBytes(), OTHERS.get(2).context().getBytes(UTF_8));
  }

  /** All that a keyring holds, in pieces of a key's length. */
  private static Set<ByteBuffer> held(Keyring keyring) {
    Set<ByteBuffer> keys = new HashSet<>(Set.of(ByteBuffer.wrap(keyring.fingerprintKey())));
    for (KeyVersion version : keyring.versions()) {
      for (byte[] entry : version.entries().values()) {
        for (int at = 0; at + 32 <= entry.length; at += 32) {
          keys.add(ByteBuffer.wrap(Arrays.copyOfRange(entry, at, at + 32)));
        }
      }
    }
    return keys;
  }

  /** No key is more than two derivations from a secret. */
  private static Set<ByteBuffer> derivable(Keyring keyring) {
    Set<ByteBuffer> keys = held(keyring);
    for (int depth = 0; depth < 2; depth++) {
      for (ByteBuffer key : List.copyOf(keys)) {
        for (String purpose : depth == 0 ? PURPOSES : PURPOSES.subList(7, 10)) {
          infos(purpose)
              .forEach(
                  info ->
                      keys.add(
                          ByteBuffer.wrap(Primitives.derive(Cells.bytes(key), purpose, info, 32))));
        }
      }
    }
    return keys;
  }

  private static List<byte[]> infos(String purpose) {
    if (purpose.equals("scheme")) {
      return IntStream.range(1, 32).mapToObj(kind -> new byte[] {(byte) kind}).toList();
    } else if (purpose.endsWith("cache")) {
      return List.of(new byte[] {0, 0, 0, 1}, new byte[] {0, 0, 0, 2});
    } else if (purpose.startsWith("symmetria")) {
      return ENGINES.stream()
          .map(engine -> symmetriaInfo(engine.column(OTHERS.get(2)).currentHeader()))
          .toList();
    }
    return OTHERS.stream().map(column -> column.context().getBytes(UTF_8)).toList();
  }

  /** Tries each key as the version's secret, and as each key of the column. */
  private static boolean opens(Set<ByteBuffer> keys, ColumnSpec column, ByteBuffer cell) {
    int number = CellHeader.of(cell).keyVersion();
    for (ByteBuffer key : keys) {
      Map<String, byte[]> asGrants =
          new HashMap<>(Map.of("reader", new byte[0], "format", new byte[] {2}));
      PURPOSES.forEach(
          purpose -> asGrants.put("read/" + purpose + "/" + column.context(), Cells.bytes(key)));
      for (Map<String, byte[]> entries :
          List.of(asGrants, Map.of("secret", Cells.bytes(key), "format", new byte[] {2}))) {
        Keyring forged =
            new Keyring(
                HexFormat.fromHexDigits(FULL.id()),
                Cells.bytes(key),
                number,
                List.of(new KeyVersion(number, Instant.EPOCH, entries)));
        try (CellEngine engine = CellEngine.create(forged)) {
          return engine.column(column).open(cell, Cells.ROW).getLong() == 7;
        } catch (BlindsumException wrongKey) {
          assertThat(wrongKey).hasMessageContaining("damaged");
        }
      }
    }
    return false;
  }

  @Test
  void should_follow_only_a_keyring_that_was_made_from_its_own() {
    Keyring stranger = Keyring.generate().rotate().rotate().activate().retire(1).retire(2);
    Keyring forged =
        new Keyring(
            HexFormat.fromHexDigits(FULL.id()), stranger.fingerprintKey(), 3, stranger.versions());
    Keyring later = FULL.rotate().activate().retire(1).retire(2);

    assertThatThrownBy(() -> FULL.requireSuccessor(forged))
        .hasMessageContaining("not made from it");
    assertThatThrownBy(() -> READER.requireSuccessor(ReaderKeys.export(forged, GIVEN)))
        .hasMessageContaining("not made from it");
    FULL.requireSuccessor(later);
    READER.requireSuccessor(ReaderKeys.export(later, OTHERS));
  }
}
