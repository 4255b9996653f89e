package io.blindsum.privatequery;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Makes a table with nulls, gaps and negative numbers, and queries on it, from a seed. */
final class RandomQueries {
  private static final LocalDate FIRST_DAY = LocalDate.of(1969, 12, 25);
  private static final List<String> WORDS = List.of("", "a", "it's", "zoo", "Zoë", "absent");
  private static final List<String> NARROW = List.of("i", "d", "dated", "s", "b");
  private static final List<String> ALL = List.of("i", "d", "dated", "s", "b", "w");
  private static final List<String> ORDERS = List.of("=", "<>", "<", "<=", ">", ">=");
  private static final List<String> NARROW_FORMULAS = List.of("i", "d", "-d * (1 - i)", "i + 0.5");
  private static final List<String> WIDE_FORMULAS = List.of("w", "huge", "huge * w - d", "d * d");

  private final Random random;

  RandomQueries(long seed) {
    random = new Random(seed);
  }

  Judge table(String name) throws SQLException {
    List<Object[]> rows = new ArrayList<>();
    for (int row = 0; row < 300; row++) {
      rows.add(
          new Object[] {
            orNull(2 * random.nextInt(-3, 4)),
            orNull(BigDecimal.valueOf(3L * random.nextInt(-2, 3), 2)),
            FIRST_DAY.plusDays(2L * random.nextInt(7)),
            orNull(WORDS.get(random.nextInt(WORDS.size() - 1))),
            orNull(random.nextBoolean()),
            orNull(1000 * random.nextInt(-20, 20)),
            orNull(random.nextLong())
          });
    }
    List<String> columns =
        List.of(
            "i decimal(9)",
            "d decimal(9,2)",
            "dated date",
            "s varchar",
            "b boolean",
            "w decimal(9)",
            "huge decimal(20)");
    return new Judge(name, columns, rows);
  }

  /** A narrow query has few rotations and few digits, so the published protocol is quick on it. */
  String query(String table, boolean narrow) {
    List<String> groups = new ArrayList<>(NARROW);
    Collections.shuffle(groups, random);
    groups = groups.subList(0, random.nextInt(narrow ? 2 : 3));
    List<String> items = new ArrayList<>(groups);
    for (int count = random.nextInt(1, narrow ? 3 : 4); count > 0; count--) {
      String formula = pick(narrow || random.nextBoolean() ? NARROW_FORMULAS : WIDE_FORMULAS);
      items.add(
          pick(List.of("count(*)", "count(%s)", "sum(%s)", "avg(%s)")).replace("%s", formula));
    }
    String sql =
        "SELECT %s FROM %s WHERE %s"
            .formatted(String.join(", ", items), table, condition(narrow ? NARROW : ALL, 2));
    if (groups.isEmpty()) {
      return sql;
    }
    List<String> order = new ArrayList<>();
    if (random.nextBoolean()) {
      order.add(pick(List.of("count(*)", "sum(i)")) + direction());
    }
    groups.forEach(group -> order.add(group + direction()));
    return sql + " GROUP BY " + String.join(", ", groups) + " ORDER BY " + String.join(", ", order);
  }

  private String direction() {
    return pick(List.of("", " DESC", " NULLS FIRST", " DESC NULLS LAST"));
  }

  private String condition(List<String> columns, int depth) {
    String not = random.nextInt(4) == 0 ? "NOT " : "";
    if (depth == 0 || random.nextInt(5) == 0) {
      return not + comparison(pick(columns));
    }
    String both =
        condition(columns, depth - 1)
            + pick(List.of(" AND ", " OR "))
            + condition(columns, depth - 1);
    return not + (random.nextInt(4) == 0 && not.isEmpty() ? both : "(" + both + ")");
  }

  private String comparison(String column) {
    boolean ordered = !column.equals("s") && !column.equals("b");
    String operator = pick(ordered ? ORDERS : ORDERS.subList(0, 2));
    String not = random.nextInt(3) == 0 ? " NOT" : "";
    int form = random.nextInt(10);
    if (form == 0) {
      return column + " IS" + not + " NULL";
    } else if (form <= 2) {
      return "%s%s IN (%s, %s)".formatted(column, not, constant(column), constant(column));
    } else if (form <= 4 && ordered) {
      return "%s%s BETWEEN %s AND %s".formatted(column, not, constant(column), constant(column));
    } else if (form == 5) {
      return constant(column) + " " + operator + " " + column;
    }
    return column + " " + operator + " " + constant(column);
  }

  /** Constants fall on values, between them, and beyond both ends. */
  private String constant(String column) {
    if (random.nextInt(15) == 0) {
      return "NULL";
    }
    return switch (column) {
      case "i" -> random.nextInt(-8, 9) + pick(List.of("", "", "", ".5"));
      case "d" -> BigDecimal.valueOf(15L * random.nextInt(-6, 7), 3).toString();
      case "dated" -> "DATE '" + FIRST_DAY.plusDays(random.nextInt(-2, 15)) + "'";
      case "s" -> "'" + pick(WORDS).replace("'", "''") + "'";
      case "b" -> Boolean.toString(random.nextBoolean());
      default -> Integer.toString(500 * random.nextInt(-44, 44));
    };
  }

  private Object orNull(Object value) {
    return random.nextInt(7) == 0 ? null : value;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
