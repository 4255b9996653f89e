package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.typesafe.config.ConfigUtil;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.cql.TableMentions.Mention;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Does for a statement that does not parse what {@link BlobPlanner} does for others: a value must
 * be for a column that exists, and must be bytes if that is a {@code blob}. Where a blob's value
 * cannot be found, the policy must vouch for the column.
 */
final class UnparsedValues {
  private static final Set<String> COMPARISONS = Set.of("=", "!=", "<", "<=", ">", ">=");
  private static final Set<String> OTHER_OPERATORS =
      Set.of("in", "not", "between", "contains", "like", "+=", "-=");
  private static final Set<String> ENDS =
      Set.of("", ";", "select", "insert", "update", "delete", "from", "into", "join", "with");

  private final CqlWords words;
  private final Rewriter rewriter;
  private final CqlSyntaxException error;
  private final List<Integer> markers;

  UnparsedValues(CqlWords words, Rewriter rewriter, CqlSyntaxException error) {
    this.words = words;
    this.rewriter = rewriter;
    this.error = error;
    this.markers = words.markers();
  }

  /** Checks the clauses that follow a table's name. */
  void plan(Mention mention, ExpectedTable table) {
    int position = mention.end();
    if (mention.introducer().equals("into")) {
      position = planInsert(position, table);
    }
    for (; !ENDS.contains(words.at(position)); position++) {
      if (words.is(position, "token") && words.is(position + 1, "(")) {
        int close = closeOf(position + 1);
        if (COMPARISONS.contains(words.at(close + 1)) && !words.is(close + 2, "token")) {
          position = close; // A token is compared, and no column gets a value.
        }
      } else if (words.isName(position)
          && !words.is(position - 1, ".", ":")
          && !words.is(position + 1, ":", "(")) {
        planName(position, table);
      }
    }
  }

  /** Returns the position after the values. */
  private int planInsert(int open, ExpectedTable table) {
    if (!words.is(open, "(")) {
      table.schema().columns().keySet().stream()
          .filter(table::isClearBlob)
          .forEach(column -> requireListed(column, table));
      return open;
    }
    List<Integer> names = words.items(open);
    int close = names.get(names.size() - 1);
    List<Integer> values = words.items(close + 2);
    if (!words.is(close + 1, "values")
        || !words.is(close + 2, "(")
        || names.size() != values.size()) {
      throw error;
    }
    for (int i = 0; i < names.size() - 1; i++) {
      CqlIdentifier column = requireColumn(names.get(i), table);
      if (table.isClearBlob(column)) {
        planValue(values.get(i), column, table);
      }
    }
    int end = values.get(values.size() - 1) + 1;
    if (words.is(end, ",")) {
      throw error; // Further rows would go unchecked.
    }
    return end;
  }

  private void planName(int position, ExpectedTable table) {
    String next = words.at(position + 1);
    if ((words.is(position - 1, "where", "and", "or", "set", "if")
            && (COMPARISONS.contains(next) || OTHER_OPERATORS.contains(next)))
        || (words.is(position - 1, ",") && next.equals("="))) {
      requireColumn(position, table);
    }
    CqlIdentifier column = words.name(position);
    if (!table.isClearBlob(column) || words.is(position - 1, "by")) {
      return;
    }
    int operator = words.is(position + 1, "not") ? position + 2 : position + 1;
    int operand = operator + 1;
    if (COMPARISONS.contains(words.at(operator))) {
      planValue(operand, column, table);
    } else if (words.is(operator, "in") && words.is(operand, "(")) {
      List<Integer> items = words.items(operand);
      items.subList(0, items.size() - 1).stream()
          .filter(item -> !words.is(item, ")"))
          .forEach(item -> planValue(item, column, table));
    } else if (words.is(operator, "in") && words.is(operand, "?", ":")) {
      String receiver = "in(" + column.asInternal() + ")";
      expect(operand, receiver, table.label(column), DataTypes.listOf(DataTypes.BLOB));
    } else if (words.is(operator, "between") && words.is(after(operand), "and")) {
      planValue(operand, column, table);
      planValue(after(operand) + 1, column, table);
    } else if (!words.is(position + 1, "asc", "desc", "is")) {
      requireListed(column, table);
    }
  }

  private void planValue(int position, CqlIdentifier column, ExpectedTable table) {
    boolean computed = words.isName(position) && words.is(position + 1, "(", ".");
    if (words.is(position, "?", ":")) {
      expect(position, column.asInternal(), table.label(column), DataTypes.BLOB);
    } else if (words.is(position, "(", "fromjson", "from_json", "system")) {
      requireListed(column, table);
    } else if (!computed && !words.is(position, "0x", "null")) {
      throw BlobValues.notBytes(table.label(column));
    }
  }

  private void expect(int position, String receiver, String label, DataType type) {
    int index = Collections.binarySearch(markers, position);
    if (index < 0) {
      throw error;
    }
    CqlIdentifier name =
        words.is(position, ":") ? words.name(position + 1) : CqlIdentifier.fromInternal(receiver);
    rewriter.expect(new BlobValues.BlobMarker(index, name, new BlobValues.Typed(label, type)));
  }

  /** The position after a constant, a marker or a call. */
  private int after(int value) {
    if (words.is(value + 1, "(")) {
      return closeOf(value + 1) + 1;
    }
    return words.is(value, ":") ? value + 2 : value + 1;
  }

  private int closeOf(int open) {
    List<Integer> items = words.items(open);
    return items.get(items.size() - 1);
  }

  private CqlIdentifier requireColumn(int position, ExpectedTable table) {
    if (!words.isName(position)) {
      throw error;
    } else if (!table.schema().columns().containsKey(words.name(position))) {
      throw AgreementPlanner.refusal(
          table,
          "%s, and %s has no column of the name at %s"
              .formatted(error.getMessage(), table.name(), words.place(position)));
    }
    return words.name(position);
  }

  private void requireListed(CqlIdentifier column, ExpectedTable table) {
    if (!table.isListedPlain(column)) {
      throw new Refusal(
          "%s for the blob %s. If that is not secret, list the table's columns in its policy, with %s among its `plain-columns`"
              .formatted(
                  error.getMessage(),
                  table.label(column),
                  ConfigUtil.quoteString(CqlNames.cql(column))));
    }
  }
}
