package io.blindsum.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.HeaderSum;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import io.blindsum.internal.plan.SumFunctions;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles the bodies that the server gets, and runs them here. */
class SumFunctionsTest {
  private static final CellHeader HEADER = new CellHeader(CellHeader.ROW_BOUND, 1, 77, 3, 2);
  private static final CellHeader OTHER = new CellHeader(CellHeader.ROW_BOUND, 2, 77, 3, 2);
  private static final Map<String, Method> FUNCTIONS = new HashMap<>();

  private final Random random = new Random(9);
  private final ByteBuffer initial = ByteBuffer.allocate(1).asReadOnlyBuffer();

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    String source =
        """
        import java.nio.ByteBuffer;
        public class Bodies {
          public static ByteBuffer add(ByteBuffer state, ByteBuffer cell) { %s }
          public static ByteBuffer finish(ByteBuffer state) { %s }
          public static ByteBuffer multiply(ByteBuffer state, ByteBuffer cell, ByteBuffer key) { %s }
        }
        """
            .formatted(
                SumFunctions.body("add_cell"),
                SumFunctions.body("add_finish"),
                SumFunctions.body("multiply_cell"));
    Path file = Files.writeString(folder.resolve("Bodies.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", folder.toString(), file.toString()))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      for (Method method : loader.loadClass("Bodies").getDeclaredMethods()) {
        FUNCTIONS.put(method.getName(), method);
      }
    }
  }

  @Test
  void should_sum_each_header_apart_and_return_every_id_as_often_as_it_came() {
    Map<CellHeader, List<String>> ids = Map.of(HEADER, new ArrayList<>(), OTHER, new ArrayList<>());
    Map<CellHeader, BigInteger> values = new HashMap<>();
    Map<CellHeader, BigInteger> tags = new HashMap<>();
    ByteBuffer state = initial;
    for (int i = 0; i < 5000; i++) {
      CellHeader header = random.nextBoolean() ? HEADER : OTHER;
      int stream = random.nextInt(5);
      int counter =
          random.nextBoolean() ? random.nextInt(150) : -2 - random.nextInt(1 << random.nextInt(30));
      ByteBuffer cell = cell(header, stream, counter, 32 + random.nextInt(40));
      ids.get(header).add(stream + ":" + counter);
      values.merge(header, tail(cell, 32).shiftRight(128), BigInteger::add);
      tags.merge(header, tail(cell, 16), BigInteger::add);
      state = call("add", state, cell);
    }

    Map<CellHeader, HeaderSum> added = AddedCells.read(call("finish", state));

    assertThat(added).containsOnlyKeys(HEADER, OTHER);
    added.forEach(
        (header, cells) -> {
          List<String> returned = new ArrayList<>();
          cells.ids.forEachRun(
              (high, low, length) -> {
                for (long id = low; id < low + length; id++) {
                  returned.add((id >>> 32) + ":" + (int) id);
                }
              });
          Collections.sort(returned);
          assertThat(returned).isEqualTo(ids.get(header).stream().sorted().toList());
          assertThat(
                  cells.decrypt((Folding.AddWithIds) (value, tag, all, count) -> value).integer())
              .isEqualTo(values.get(header));
          assertThat(cells.decrypt((Folding.AddWithIds) (value, tag, all, count) -> tag).integer())
              .isEqualTo(tags.get(header));
        });
  }

  @Test
  void should_return_shuffled_neighbours_as_one_run_and_ask_for_a_cut_past_its_limit() {
    ByteBuffer state = initial;
    ByteBuffer cell = cell(HEADER, 1, 0, 32);
    for (int i = 0; i < 1 << 18; i++) {
      state = call("add", state, cell.putInt(cell.position() + 24, (i * 40_503) & ((1 << 18) - 1)));
    }
    ByteBuffer result = call("finish", state);
    assertThat(result.remaining()).isLessThan(80);
    assertThat(AddedCells.read(result).get(HEADER).ids.count()).isEqualTo(1 << 18);

    assertAsksForCut(call("add", state, cell));
  }

  @Test
  void should_ask_for_a_cut_when_there_are_too_many_writers() {
    ByteBuffer state = initial;
    for (int stream = 0; stream <= 4096; stream++) {
      state = call("add", state, cell(HEADER, stream, 0, 32));
    }

    assertAsksForCut(state);
  }

  @Test
  void should_multiply_only_the_cells_of_its_header() {
    BigInteger modulus = new BigInteger(8 * 96 - 1, random).setBit(8 * 96 - 2);
    ByteBuffer key = AdaptiveSumSelectors.key(HEADER, modulus, 96);
    BigInteger product = BigInteger.ONE;
    ByteBuffer state = initial;
    for (int i = 0; i < 200; i++) {
      ByteBuffer cell = cell(HEADER, 0, i, 96 + i % 3);
      product = product.multiply(tail(cell, 96)).mod(modulus);
      state = call("multiply", state, cell, key);
      state = call("multiply", state, cell(OTHER, 0, i, 96), key);
      state = call("multiply", state, cell(HEADER, 0, i, 95), key);
    }

    assertThat(state.getLong(0)).isEqualTo(200);
    assertThat(tail(state, state.remaining() - 8)).isEqualTo(product);
  }

  @ParameterizedTest
  @ValueSource(strings = {"symmetria", "paillier"})
  void should_fold_real_cells_as_a_partial_sum_does(String scheme) {
    Keyring keyring = Keyring.generate();
    ColumnSpec column =
        ColumnSpec.builder("a.b.c", "decimal").summable(scheme, "direct", 2).build();
    PartialSum reference = PartialSum.withPublicKeys(keyring);
    try (CellEngine engine = CellEngine.create(keyring)) {
      ColumnCipher cipher = engine.column(column);
      CellHeader header = cipher.currentHeader();
      Folding folding = cipher.folding(header).orElseThrow();
      ByteBuffer key =
          folding instanceof Folding.MultiplyModulo product
              ? AdaptiveSumSelectors.key(header, product.modulus(), product.length())
              : null;
      ByteBuffer state = initial;
      for (int i = 0; i < 300; i++) {
        ByteBuffer cell = cipher.seal(bytes(8), Summand.of(random.nextLong()), RowKey.of(bytes(4)));
        for (int times = random.nextInt(3); times > 0; times--) {
          reference.add(cell);
          state = key == null ? call("add", state, cell) : call("multiply", state, cell, key);
        }
      }

      BigInteger total =
          folding instanceof Folding.MultiplyModulo product
              ? product.decrypt(tail(state, state.remaining() - 8), state.getLong(0))
              : AddedCells.read(call("finish", state)).get(header).decrypt(folding).integer();

      assertThat(new BigDecimal(total, 2))
          .isNotZero()
          .isEqualTo(reference.decrypt(keyring, column));
    }
  }

  @Test
  void should_neither_throw_nor_grow_on_junk() {
    for (int length : new int[] {0, 1, 11, 12, 24, 59, 60, 61, 200, 2100, 1 << 20}) {
      ByteBuffer junk = bytes(length);
      ByteBuffer key = AdaptiveSumSelectors.key(HEADER, BigInteger.ONE.shiftLeft(255), 32);

      for (ByteBuffer result :
          List.of(
              call("finish", call("add", initial, junk)),
              call("add", junk, cell(HEADER, 0, 0, 32)),
              call("finish", junk),
              call("multiply", initial, junk, key),
              call("multiply", junk, cell(HEADER, 0, 0, 32), key),
              call("multiply", initial, junk, junk))) {
        assertThat(result.remaining()).isLessThan(1100);
      }
    }
  }

  private static void assertAsksForCut(ByteBuffer state) {
    assertThatThrownBy(() -> AddedCells.read(call("finish", state)))
        .isInstanceOfSatisfying(
            UnusableSumException.class,
            setback -> assertThat(setback.remedy).isEqualTo(UnusableSumException.Remedy.CUT));
  }

  /** Like the server's buffers, it does not start at position 0. */
  private ByteBuffer cell(CellHeader header, int stream, int counter, int rest) {
    ByteBuffer cell = bytes(3 + 28 + rest).position(3);
    cell.duplicate().put(header.toBytes()).putLong(0).putInt(stream).putInt(counter);
    return cell;
  }

  private ByteBuffer bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private static BigInteger tail(ByteBuffer cell, int length) {
    byte[] bytes = new byte[length];
    cell.get(cell.limit() - length, bytes);
    return new BigInteger(1, bytes);
  }

  private static ByteBuffer call(String function, ByteBuffer... arguments) {
    try {
      return (ByteBuffer)
          FUNCTIONS
              .get(function)
              .invoke(null, Arrays.copyOf(arguments, arguments.length, Object[].class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(function + " threw", e);
    }
  }
}
