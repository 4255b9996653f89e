package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.core.BlindsumException;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.StreamSupport;

/**
 * One of the papers' columns, as fixed-point integers. The values are shuffled, so that any stretch
 * of them is a fair sample. Immutable.
 */
final class DataSet {
  static final List<String> REAL = List.of("covid19", "bitcoin", "hg38");
  static final List<String> ALL =
      List.of(
          "covid19",
          "bitcoin",
          "hg38",
          "random",
          "p_size",
          "p_retailprice",
          "o_totalprice",
          "l_extendedprice");

  private static final int RANDOM_VALUES = 32_768;

  private final String name;
  private final long[] values;

  private DataSet(String name, long[] values) {
    this.name = name;
    this.values = values;
    SplittableRandom random = new SplittableRandom(1);
    for (int i = values.length - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      long value = values[i];
      values[i] = values[other];
      values[other] = value;
    }
  }

  /** Those of the setting {@code data-sets}. A real one that is absent is left out, with a note. */
  static List<DataSet> chosen(Settings settings, int tpchRows, Report report) throws IOException {
    List<DataSet> sets = new ArrayList<>();
    for (String name : settings.choices("data-sets", ALL)) {
      if (REAL.contains(name)) {
        real(name, settings, report).ifPresent(sets::add);
      } else {
        sets.add(generated(name, tpchRows));
      }
    }
    return sets;
  }

  /** Reads {@code NAME.csv} in the folder of real data, or notes that it is absent. */
  public static Optional<DataSet> real(String name, Settings settings, Report report)
      throws IOException {
    Optional<Path> file =
        settings
            .equipment()
            .data()
            .map(folder -> folder.resolve(name + ".csv"))
            .filter(Files::exists);
    if (file.isEmpty()) {
      report.note(
          "The data set %s is absent and was not measured. Name a folder that holds %1$s.csv with --data or BLINDSUM_DATA."
              .formatted(name));
      return Optional.empty();
    }
    return Optional.of(new DataSet(name, read(file.get())));
  }

  /** Random 32-bit numbers, or the first rows of a TPC-H column at scale 1. */
  public static DataSet generated(String name, int tpchRows) {
    // No comment is read, so they come from a small pool in place of one of 300 MB.
    Distributions shapes = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(1 << 16, shapes);
    return new DataSet(
        name,
        switch (name) {
          case "random" -> Sampler.randomValues(RANDOM_VALUES, 1L << 32);
          case "p_size" ->
              column(new PartGenerator(1, 1, 1, shapes, text), Part::getSize, tpchRows);
          case "p_retailprice" ->
              column(
                  new PartGenerator(1, 1, 1, shapes, text), Part::getRetailPriceInCents, tpchRows);
          case "o_totalprice" ->
              column(
                  new OrderGenerator(1, 1, 1, shapes, text), Order::getTotalPriceInCents, tpchRows);
          case "l_extendedprice" ->
              column(
                  new LineItemGenerator(1, 1, 1, shapes, text),
                  LineItem::getExtendedPriceInCents,
                  tpchRows);
          default -> throw new IllegalArgumentException("No data set is called " + name);
        });
  }

  public String name() {
    return name;
  }

  /** The caller must not change the array. */
  public long[] values() {
    return values;
  }

  long largest() {
    return Arrays.stream(values).map(Math::abs).max().orElseThrow();
  }

  private static <T> long[] column(Iterable<T> table, ToLongFunction<T> field, int rows) {
    return StreamSupport.stream(table.spliterator(), false).limit(rows).mapToLong(field).toArray();
  }

  private static long[] read(Path file) throws IOException {
    try {
      List<BigDecimal> numbers =
          Files.readAllLines(file).stream()
              .filter(line -> !line.isBlank())
              .map(line -> new BigDecimal(line.strip()))
              .toList();
      int scale =
          numbers.stream()
              .mapToInt(number -> Math.max(0, number.scale()))
              .max()
              .orElseThrow(() -> new BlindsumException(file + " is empty."));
      return numbers.stream()
          .mapToLong(number -> number.movePointRight(scale).longValueExact())
          .toArray();
    } catch (NumberFormatException | ArithmeticException e) {
      throw new BlindsumException(
          file + " must have no header, and a number of at most 18 digits on each line.", e);
    }
  }
}
