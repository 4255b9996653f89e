package io.blindsum.bench.internal.product;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of TPC-H {@code lineitem} rows, with what a table that holds them must add up to. */
record LineItemFile(Path file, long rows, long quantity) {
  static final String KEY = "l_orderkey,l_linenumber";
  static final String AMOUNTS = "l_quantity,l_extendedprice,l_discount,l_tax";

  /** The columns in the file's order, with the types that a load infers. */
  static final String SCHEMA =
      "l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber bigint,"
          + " l_quantity bigint, l_extendedprice decimal, l_discount decimal, l_tax decimal,"
          + " l_returnflag text, l_linestatus text, l_shipdate date, l_commitdate date,"
          + " l_receiptdate date, l_shipinstruct text, l_shipmode text, l_comment text";

  static final String COLUMNS = SCHEMA.replaceAll(" \\w+(,|$) ?", "$1");

  /** Writes the rows without their last pipe, which cqlsh would take for one more column. */
  static LineItemFile write(Path file, double scale) throws IOException {
    long rows = 0;
    long quantity = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      for (LineItem item : new LineItemGenerator(scale, 1, 1)) {
        String line = item.toLine();
        out.append(line, 0, line.length() - 1).append('\n');
        rows++;
        quantity += item.getQuantity();
      }
    }
    return new LineItemFile(file, rows, quantity);
  }
}
