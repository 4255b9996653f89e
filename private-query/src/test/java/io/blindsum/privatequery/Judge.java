package io.blindsum.privatequery;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.route.Route;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Serves a table, and keeps a copy in the H2 database to judge the answers by. */
final class Judge {
  private final Connection database;
  private final TableData table;

  /** Takes columns such as {@code "price decimal(9,2)"}. */
  Judge(String name, List<String> columns, List<Object[]> rows) throws SQLException {
    database = DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=HIGH");
    execute("CREATE TABLE " + name + " (" + String.join(", ", columns) + ")");
    TableBuilder builder = new TableBuilder("test." + name);
    for (String column : columns) {
      String[] words = column.split(" ", -1);
      builder.addColumn(words[0], kindOf(words[1]));
    }
    String markers = String.join(", ", Collections.nCopies(columns.size(), "?"));
    try (PreparedStatement insert =
        database.prepareStatement("INSERT INTO " + name + " VALUES (" + markers + ")")) {
      for (Object[] row : rows) {
        builder.addRow(row);
        for (int index = 0; index < row.length; index++) {
          insert.setObject(index + 1, row[index]);
        }
        insert.execute();
      }
    }
    table = builder.build();
    Parties.SERVICE.publish(table);
  }

  TableInfo info() {
    return table.info();
  }

  TableData table() {
    return table;
  }

  /** Runs a statement on the copy alone. */
  void execute(String sql) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      statement.execute();
    }
  }

  Answer check(String sql, Route route) throws SQLException {
    return check(sql, route, sql);
  }

  /** Asserts that the answer is the copy's, and that its noise is within the plan's estimate. */
  Answer check(String sql, Route route, String plainSql) throws SQLException {
    Answer answer = Parties.CLIENT.ask(sql, route);
    List<List<String>> rows =
        answer.rows().stream().map(row -> row.stream().map(Judge::text).toList()).toList();
    assertThat(rows).as("%s by %s", sql, route).isEqualTo(plainRows(plainSql));
    QueryPlan plan = RoutePlanner.plan(info(), SqlText.parse(sql).bind(info()).shape(), route);
    // An unlucky key may use some of the margin that a plan keeps beyond its estimate.
    assertThat((double) Parties.budgetLeft(answer.route()))
        .as("the noise budget after %s", plan.describe())
        .isGreaterThan(plan.expectedBudget() - 5);
    return answer;
  }

  private List<List<String>> plainRows(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (PreparedStatement statement = database.prepareStatement(sql);
        var result = statement.executeQuery()) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int index = 1; index <= result.getMetaData().getColumnCount(); index++) {
          row.add(text(result.getObject(index)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** Every sum here has at most six places, so only averages are rounded. */
  private static String text(Object value) {
    return value instanceof Number
        ? new BigDecimal(value.toString()).setScale(6, RoundingMode.HALF_UP).toPlainString()
        : String.valueOf(value);
  }

  private static ColumnKind kindOf(String type) {
    return switch (type) {
      case "date" -> ColumnKind.DATE;
      case "varchar" -> ColumnKind.TEXT;
      case "boolean" -> ColumnKind.BOOLEAN;
      default -> ColumnKind.NUMBER;
    };
  }
}
