package io.blindsum.cells;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.plan.KeyColumn;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FrozenKeyrings;
import io.blindsum.testing.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens frozen cells of format 2. Never change a file in {@code vectors}: add new ones. */
class RowBoundVectorsIT {
  private static final Path VECTORS = Path.of("vectors", "format-2");
  private static final Path PASSPHRASE = Path.of("vectors", "passphrase");
  private static CellEngine engine;

  /** A line of {@code cells.tsv}. Each column of the key is its role, its type and its bytes. */
  record Vector(
      String file, String context, String type, String value, String summand, List<String> key) {
    ByteBuffer cell() throws IOException {
      return ByteBuffer.wrap(Files.readAllBytes(VECTORS.resolve(file)));
    }

    RowKey row() {
      List<ByteBuffer> parts = new ArrayList<>();
      for (String column : key) {
        String[] words = column.split(" ", -1);
        KeyColumn part =
            KeyColumn.of(
                CqlIdentifier.fromCql("k"), CqlTypes.parse(words[1]), words[0].equals("partition"));
        parts.add(part.boundForm(ByteBuffer.wrap(HexFormat.of().parseHex(words[2]))));
      }
      return RowKey.of(parts.toArray(ByteBuffer[]::new));
    }

    String forPython(List<String> row) {
      return String.join(
          "\t", context + "," + type + "," + VECTORS.resolve(file), String.join("\t", row));
    }
  }

  static List<Vector> vectors() throws IOException {
    return Files.readAllLines(VECTORS.resolve("cells.tsv")).stream()
        .skip(1)
        .map(line -> List.of(line.split("\t", -1)))
        .map(
            fields ->
                new Vector(
                    fields.get(0),
                    fields.get(1),
                    fields.get(2),
                    fields.get(3),
                    fields.get(4),
                    List.of(fields.get(5).split(";", -1))))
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
    boolean equality = vector.file().startsWith("equality");
    ColumnCipher cipher = engine.column((equality ? spec.equality(1) : spec).build());

    assertThat(cipher.header(vector.cell()).format()).isEqualTo(equality ? 1 : 2);
    assertThat(HexFormat.of().formatHex(cipher.open(vector.cell(), vector.row()).array()))
        .isEqualTo(vector.value());
    assertThat(
            cipher.header(vector.cell()).hasSummand()
                ? ServerSums.of(cipher, List.of(vector.cell())).integer().toString()
                : "")
        .isEqualTo(vector.summand());
  }

  @Test
  void should_write_format_2_with_the_frozen_writer_keyring() throws IOException {
    ColumnSpec spec = ColumnSpec.builder("shop.orders.note", "text").build();
    RowKey row = RowKey.of(UTF_8.encode("row"));
    try (CellEngine writer = CellEngine.create(open("writer.keyring"))) {
      ByteBuffer cell = writer.column(spec).seal(UTF_8.encode("new"), null, row);

      assertThat(CellHeader.of(cell).format()).isEqualTo(2);
      assertThat(engine.column(spec).open(cell, row)).isEqualTo(UTF_8.encode("new"));
    }
  }

  @Test
  void should_be_read_by_the_python_script_in_their_own_rows_alone(@TempDir Path directory)
      throws Exception {
    List<Vector> vectors = vectors();

    assertThat(
            python(
                    directory,
                    vectors.stream().map(vector -> vector.forPython(vector.key())).toList())
                .succeeded()
                .lines())
        .hasSize(9)
        .isEqualTo(
            vectors.stream().map(vector -> vector.value() + "," + vector.summand()).toList());
    assertThat(
            python(directory, List.of(vectors.get(0).forPython(List.of("partition int 00000002"))))
                .err())
        .contains("InvalidTag");
  }

  private static Outcome python(Path directory, List<String> lines) throws Exception {
    ProcessBuilder python =
        new ProcessBuilder(
            System.getenv().getOrDefault("BLINDSUM_PYTHON", "python3"),
            "python/read_cells.py",
            VECTORS.resolve("full.keyring").toString(),
            PASSPHRASE.toString());
    return Commands.finish(
        python.redirectInput(Files.write(directory.resolve("cells"), lines).toFile()));
  }
}
