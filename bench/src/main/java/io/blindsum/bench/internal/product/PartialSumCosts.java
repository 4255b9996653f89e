package io.blindsum.bench.internal.product;

import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Summand;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import io.blindsum.core.sum.SumDecryptor;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a partial sum costs on one thread: to add a cell, in bytes, and to decrypt. */
final class PartialSumCosts {
  /** Cells of the slow schemes are made only so often, and added repeatedly. */
  private static final int SLOW_CELLS = 100;

  /** As many as one lattice ciphertext takes. */
  private static final int SLOW_ADDITIONS = 25_000;

  private final Keyring keyring = Keyring.generate();
  private final PartialSum publicKeys = PartialSum.withPublicKeys(keyring);
  private final Report report;

  private PartialSumCosts(Report report) {
    this.report = report;
  }

  static void measure(int symmetriaCells, Report report) throws Exception {
    PartialSumCosts costs = new PartialSumCosts(report);
    List<ByteBuffer> cells = costs.ones("symmetria", symmetriaCells);
    Collections.shuffle(cells, new Random(1));
    for (int groups : GroupedTable.GROUPS) {
      costs.measure("symmetria", groups, cells);
    }
    for (String scheme : List.of("paillier", "ckks", "bgv")) {
      List<ByteBuffer> few = costs.ones(scheme, SLOW_CELLS);
      costs.measure(
          scheme,
          1,
          IntStream.range(0, SLOW_ADDITIONS).mapToObj(i -> few.get(i % SLOW_CELLS)).toList());
    }
  }

  private static ColumnSpec column(String scheme) {
    return ColumnSpec.builder("costs.cells." + scheme, "bigint")
        .fixedLength(Long.BYTES + 1)
        .summable(scheme, ColumnSpec.DIRECT, 0)
        .build();
  }

  private List<ByteBuffer> ones(String scheme, int count) {
    List<ByteBuffer> cells = new ArrayList<>();
    try (CellEngine engine = CellEngine.create(keyring)) {
      ColumnCipher cipher = engine.column(column(scheme));
      ByteBuffer one = ByteBuffer.allocate(Long.BYTES).putLong(0, 1);
      for (int i = 0; i < count; i++) {
        cells.add(cipher.seal(one, Summand.of(1), RowKey.of(one)));
      }
    }
    return cells;
  }

  private void measure(String scheme, int groups, List<ByteBuffer> cells) throws Exception {
    List<byte[]> sums = add(cells, groups);
    try (SumDecryptor decryptor = new SumDecryptor(keyring, column(scheme))) {
      Race.Results seconds =
          new Race(2, 5)
              .timed("add", () -> add(cells, groups))
              .timed("decrypt", () -> decrypt(decryptor, sums, cells.size()))
              .run();
      String name = "cost." + scheme + "." + groups + "-groups.";
      report.figure(name + "cells", (long) cells.size());
      report.figure(
          name + "add.nanoseconds-a-cell", seconds.estimate("add").times(1e9 / cells.size()));
      report.figure(name + "bytes", sums.stream().mapToLong(bytes -> bytes.length).sum());
      report.figure(name + "decrypt.milliseconds", seconds.estimate("decrypt").times(1e3));
    }
  }

  private List<byte[]> add(List<ByteBuffer> cells, int groups) {
    List<PartialSum> sums = Stream.generate(publicKeys::newEmpty).limit(groups).toList();
    for (int i = 0; i < cells.size(); i++) {
      sums.get(i % groups).add(cells.get(i));
    }
    return sums.stream().map(PartialSum::toBytes).toList();
  }

  private static void decrypt(SumDecryptor decryptor, List<byte[]> sums, int expected) {
    BigDecimal total =
        sums.stream()
            .map(PartialSum::fromBytes)
            .map(decryptor::decrypt)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    if (total.intValueExact() != expected) {
      throw new IllegalStateException("The partial sums are wrong");
    }
  }
}
