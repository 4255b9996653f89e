package io.blindsum.bench.internal.product;

import io.blindsum.privatequery.PublicTable;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The first rows of TPC-H's lineitem at scale 1, and the plain answers to Q1 and Q6 on them. */
final class LineItemTable {
  static final String Q1 =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
        sum(l_extendedprice * (1 - l_discount)),
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
        avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
      FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
      GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus
      """;
  static final String Q6 =
      """
      SELECT sum(l_extendedprice * l_discount) FROM lineitem
      WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
        AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24
      """;

  private static final LocalDate Q1_LAST_DAY = LocalDate.of(1998, 12, 1).minusDays(90);

  private final PublicTable table;
  private final Map<String, Totals> groups = new TreeMap<>();
  private long revenue;
  private boolean hasRevenue;

  /** Q1's sums for one group, in hundredths for each decimal factor. */
  private static final class Totals {
    long quantity;
    long price;
    long discounted;
    long charged;
    long discount;
    long count;
  }

  LineItemTable(int rows) {
    PublicTable.Builder builder = PublicTable.builder("tpch.lineitem");
    List.of("l_quantity", "l_extendedprice", "l_discount", "l_tax")
        .forEach(builder::addNumberColumn);
    builder.addTextColumn("l_returnflag").addTextColumn("l_linestatus").addDateColumn("l_shipdate");
    // No query reads the comments, so they come from a small pool instead of one of 300 MB.
    Distributions distributions = Distributions.getDefaultDistributions();
    Iterator<LineItem> items =
        new LineItemGenerator(1, 1, 1, distributions, new TextPool(1 << 16, distributions))
            .iterator();
    for (int row = 0; row < rows && items.hasNext(); row++) {
      LineItem item = items.next();
      builder.addRow(
          item.getQuantity(),
          BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
          BigDecimal.valueOf(item.getDiscountPercent(), 2),
          BigDecimal.valueOf(item.getTaxPercent(), 2),
          item.getReturnFlag(),
          item.getStatus(),
          LocalDate.ofEpochDay(item.getShipDate()));
      evaluate(item);
    }
    table = builder.build();
  }

  PublicTable table() {
    return table;
  }

  List<List<@Nullable Object>> plainAnswer(String query) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    if (query.equals(Q6)) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add(hasRevenue ? BigDecimal.valueOf(revenue, 4) : null);
      rows.add(row);
    } else {
      groups.forEach((key, totals) -> rows.add(new ArrayList<>(q1Row(key, totals))));
    }
    return rows;
  }

  private void evaluate(LineItem item) {
    LocalDate shipped = LocalDate.ofEpochDay(item.getShipDate());
    long price = item.getExtendedPriceInCents();
    long discount = item.getDiscountPercent();
    if (shipped.getYear() == 1994 && discount >= 5 && discount <= 7 && item.getQuantity() < 24) {
      revenue += price * discount;
      hasRevenue = true;
    }
    if (!shipped.isAfter(Q1_LAST_DAY)) {
      Totals totals =
          groups.computeIfAbsent(item.getReturnFlag() + item.getStatus(), key -> new Totals());
      totals.quantity += item.getQuantity();
      totals.price += price;
      totals.discounted += price * (100 - discount);
      totals.charged += price * (100 - discount) * (100 + item.getTaxPercent());
      totals.discount += discount;
      totals.count++;
    }
  }

  private static List<Object> q1Row(String key, Totals totals) {
    return List.of(
        key.substring(0, 1),
        key.substring(1),
        BigDecimal.valueOf(totals.quantity),
        BigDecimal.valueOf(totals.price, 2),
        BigDecimal.valueOf(totals.discounted, 4),
        BigDecimal.valueOf(totals.charged, 6),
        mean(totals.quantity, 0, totals.count),
        mean(totals.price, 2, totals.count),
        mean(totals.discount, 2, totals.count),
        totals.count);
  }

  private static BigDecimal mean(long sum, int scale, long count) {
    return BigDecimal.valueOf(sum, scale)
        .divide(BigDecimal.valueOf(count), scale + 10, RoundingMode.HALF_EVEN);
  }
}
