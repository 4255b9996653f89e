package io.blindsum.cli.internal.commands;

import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The TPC-H {@code part} table as a CSV file, with totals worked out from the plain rows. */
record DemoData(long rows, long sizes, long cents) {
  static DemoData write(Path file, double scale) throws IOException {
    long rows = 0;
    long sizes = 0;
    long cents = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("p_partkey,p_name,p_size,p_retailprice\n");
      for (Part part : new PartGenerator(scale, 1, 1)) {
        BigDecimal price = BigDecimal.valueOf(part.getRetailPriceInCents(), 2);
        out.write(
            "%s,%s,%s,%s\n".formatted(part.getPartKey(), part.getName(), part.getSize(), price));
        rows++;
        sizes += part.getSize();
        cents += part.getRetailPriceInCents();
      }
    }
    return new DemoData(rows, sizes, cents);
  }

  /** Some aggregates in CQL, each with its right result. */
  Map<String, BigDecimal> aggregates() {
    BigDecimal prices = BigDecimal.valueOf(cents, 2);
    Map<String, BigDecimal> results = new LinkedHashMap<>();
    results.put("count(*)", BigDecimal.valueOf(rows));
    results.put("sum(p_size)", BigDecimal.valueOf(sizes));
    results.put("sum(p_retailprice)", prices);
    results.put(
        "avg(p_retailprice)", prices.divide(BigDecimal.valueOf(rows), RoundingMode.HALF_EVEN));
    return results;
  }
}
