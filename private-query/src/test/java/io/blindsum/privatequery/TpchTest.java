package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.route.Route;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TpchTest {
  private static final String Q1 =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity) AS sum_qty,
        sum(l_extendedprice) AS sum_base_price,
        sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
        avg(l_quantity) AS avg_qty, avg(l_extendedprice) AS avg_price,
        avg(l_discount) AS avg_disc, count(*) AS count_order
      FROM lineitem
      WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
      GROUP BY l_returnflag, l_linestatus
      ORDER BY l_returnflag, l_linestatus;
      """;
  private static final String Q4 =
      """
      SELECT o_orderpriority, count(*) AS order_count
      FROM orders
      WHERE o_orderdate >= DATE '1993-07-01'
        AND o_orderdate < DATE '1993-07-01' + INTERVAL '3' MONTH
        AND o_late
      GROUP BY o_orderpriority
      ORDER BY o_orderpriority
      """;
  private static final String Q6 =
      """
      SELECT sum(l_extendedprice * l_discount) AS revenue
      FROM lineitem
      WHERE l_shipdate >= DATE '1994-01-01'
        AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
        AND l_discount BETWEEN .06 - 0.01 AND .06 + 0.01
        AND l_quantity < 24
      """;

  private static Judge lineitem;
  private static Judge orders;

  @BeforeAll
  static void generate() throws SQLException {
    Distributions distributions = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(1 << 16, distributions);
    List<Object[]> items = new ArrayList<>();
    Set<Long> late = new HashSet<>();
    for (LineItem item : new LineItemGenerator(0.001, 1, 1, distributions, text)) {
      items.add(
          new Object[] {
            item.getQuantity(),
            BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
            BigDecimal.valueOf(item.getDiscountPercent(), 2),
            BigDecimal.valueOf(item.getTaxPercent(), 2),
            item.getReturnFlag(),
            item.getStatus(),
            LocalDate.ofEpochDay(item.getShipDate())
          });
      if (item.getCommitDate() < item.getReceiptDate()) {
        late.add(item.getOrderKey());
      }
    }
    List<String> columns =
        List.of(
            "l_quantity decimal(9)",
            "l_extendedprice decimal(15,2)",
            "l_discount decimal(15,2)",
            "l_tax decimal(15,2)",
            "l_returnflag varchar",
            "l_linestatus varchar",
            "l_shipdate date");
    lineitem = new Judge("lineitem", columns, items);

    List<Object[]> rows = new ArrayList<>();
    for (Order order : new OrderGenerator(0.001, 1, 1, distributions, text)) {
      LocalDate date = LocalDate.ofEpochDay(order.getOrderDate());
      rows.add(new Object[] {order.getOrderPriority(), date, late.contains(order.getOrderKey())});
    }
    orders =
        new Judge(
            "orders",
            List.of("o_orderpriority varchar", "o_orderdate date", "o_late boolean"),
            rows);
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PUBLISHED"})
  void should_answer_q1(Route route) throws SQLException {
    Answer answer = lineitem.check(Q1, route);

    assertThat(answer.rows()).hasSize(4);
    assertThat(answer.columns()).startsWith("l_returnflag", "l_linestatus", "sum_qty");
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PUBLISHED"})
  void should_answer_q4_with_its_subquery_as_a_column(Route route) throws SQLException {
    assertThat(orders.check(Q4, route).rows()).hasSize(5);
  }

  @ParameterizedTest
  @EnumSource(names = {"AUTO", "PUBLISHED"})
  void should_answer_q6(Route route) throws SQLException {
    Answer answer = lineitem.check(Q6, route);

    assertThat((BigDecimal) answer.rows().get(0).get(0)).isPositive().hasScaleOf(4);
    assertThat(answer.route()).isEqualTo(route == Route.AUTO ? Route.CONTRACTION : route);
  }
}
