package io.blindsum.cells;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FrozenKeyrings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what the first release wrote. Never change a file in {@code vectors}: add new ones. */
class FrozenVectorsIT {
  private static final Path VECTORS = Path.of("vectors");

  private static CellEngine engine;

  /** A line of {@code cells.tsv}. */
  record Vector(String file, String context, String type, String value, String summand) {
    ByteBuffer cell() throws IOException {
      return ByteBuffer.wrap(Files.readAllBytes(VECTORS.resolve(file)));
    }
  }

  static List<Vector> vectors() throws IOException {
    return Files.readAllLines(VECTORS.resolve("cells.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(fields -> new Vector(fields[0], fields[1], fields[2], fields[3], fields[4]))
        .toList();
  }

  private static Keyring open(String name) throws IOException {
    return FrozenKeyrings.open(VECTORS.resolve(name));
  }

  @BeforeAll
  static void openKeyring() throws IOException {
    engine = CellEngine.create(open("full.keyring"));
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void should_open_and_sum_a_frozen_cell(Vector vector) throws IOException {
    ColumnSpec.Builder spec = ColumnSpec.builder(vector.context(), vector.type());
    ColumnCipher cipher =
        engine.column((vector.file().startsWith("equality") ? spec.equality(1) : spec).build());
    assertThat(HexFormat.of().formatHex(cipher.open(vector.cell(), RowKey.NONE).array()))
        .isEqualTo(vector.value());
    if (vector.summand().isEmpty()) {
      assertThat(cipher.header(vector.cell()).hasSummand()).isFalse();
    } else {
      assertThat(ServerSums.of(cipher, List.of(vector.cell())).integer())
          .isEqualTo(vector.summand());
    }
  }

  @Test
  void should_still_write_the_same_equality_cell() throws IOException {
    ColumnCipher cipher =
        engine.column(ColumnSpec.builder("shop.orders.email", "text").equality(1).build());
    assertThat(cipher.seal(UTF_8.encode("ada@example.org"), null, RowKey.NONE).array())
        .isEqualTo(Files.readAllBytes(VECTORS.resolve("equality.cell")));
  }

  @Test
  void should_write_with_the_frozen_writer_keyring() throws IOException {
    ColumnSpec spec =
        ColumnSpec.builder("shop.orders.total", "varint").summable("paillier", "direct", 0).build();
    try (CellEngine writer = CellEngine.create(open("writer.keyring"))) {
      ByteBuffer cell =
          writer.column(spec).seal(ByteBuffer.wrap(new byte[] {7}), Summand.of(7), RowKey.NONE);
      assertThat(engine.column(spec).open(cell, RowKey.NONE).array()).containsExactly(7);
      assertThat(ServerSums.of(engine.column(spec), List.of(cell)).integer()).isEqualTo(7);
    }
  }

  @Test
  void should_be_read_by_a_python_script_that_follows_the_format_page(@TempDir Path directory)
      throws Exception {
    List<Vector> vectors = vectors();
    Path input =
        Files.write(
            directory.resolve("cells"),
            vectors.stream()
                .map(
                    vector ->
                        vector.context()
                            + ","
                            + vector.type()
                            + ","
                            + VECTORS.resolve(vector.file()))
                .toList());
    ProcessBuilder python =
        new ProcessBuilder(
            System.getenv().getOrDefault("BLINDSUM_PYTHON", "python3"),
            "python/read_cells.py",
            "vectors/full.keyring",
            "vectors/passphrase");
    assertThat(Commands.finish(python.redirectInput(input.toFile())).succeeded().lines())
        .hasSize(8)
        .isEqualTo(
            vectors.stream().map(vector -> vector.value() + "," + vector.summand()).toList());
  }
}
