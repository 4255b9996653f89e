package io.blindsum.privatequery.internal.query;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.Locale;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statements;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.PlainSelect;

/** A statement that JSqlParser has parsed, and that has only clauses which we serve. Immutable. */
public final class SqlText {
  private static final int MOST_CHARACTERS = 1 << 16;

  /** The parser's second attempt takes time that is exponential in the nesting. */
  private static final int MOST_BACKTRACKED_DEPTH = 8;

  private final PlainSelect select;
  private final Table table;

  private SqlText(PlainSelect select, Table table) {
    this.select = select;
    this.table = table;
  }

  public static SqlText parse(String sql) {
    if (sql.isBlank() || sql.length() > MOST_CHARACTERS) {
      throw new BlindsumException("The SQL must have 1 to " + MOST_CHARACTERS + " characters.");
    } else if (sql.indexOf(Lexer.RESERVED) >= 0) {
      throw new BlindsumException("The SQL must not have a NUL character.");
    }
    try {
      Statements statements = statements(sql, false);
      if (statements.size() == 1
          && statements.get(0) instanceof PlainSelect select
          && select.getFromItem() instanceof Table table
          && hasOnlyKnownClauses(select, table)) {
        return new SqlText(select, table);
      }
    } catch (StackOverflowError e) {
      throw new BlindsumException("The SQL is nested too deeply.");
    }
    throw new BlindsumException(
        "A private query is one SELECT from one table, with no clauses but WHERE, GROUP BY,"
            + " ORDER BY and LIMIT.");
  }

  /** The table's name, with its keyspace if the statement gives that. */
  public String table() {
    String keyspace = table.getSchemaName();
    return (keyspace == null ? "" : identifier(keyspace) + ".") + identifier(table.getName());
  }

  /** Resolves the statement's names and constants against a table's metadata. */
  public AnalystQuery bind(TableInfo info) {
    String alias = table.getAlias() == null ? table.getName() : table.getAlias().getName();
    try {
      return new SelectBinder(select, new ColumnResolver(info, identifier(alias))).bind();
    } catch (StackOverflowError e) {
      throw new BlindsumException("The SQL is nested too deeply.");
    }
  }

  /** Names are lower-cased unless they are in double quotes, as in CQL. */
  static String identifier(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toLowerCase(Locale.ROOT);
  }

  static Expression withoutParentheses(Expression expression) {
    return expression instanceof ParenthesedExpressionList<?> list && list.size() == 1
        ? withoutParentheses(list.get(0))
        : expression;
  }

  @SuppressWarnings("UnusedException") // The parser's exceptions quote the statement.
  private static Statements statements(String sql, boolean backtrack) {
    try {
      return Lexer.newParser(sql).withAllowComplexParsing(backtrack).Statements();
    } catch (ParseException | RuntimeException e) {
      if (!backtrack && CCJSqlParserUtil.getNestingDepth(sql) <= MOST_BACKTRACKED_DEPTH) {
        return statements(sql, true);
      }
      String place = "";
      if (e instanceof ParseException fault
          && fault.currentToken != null
          && fault.currentToken.next != null) {
        var token = fault.currentToken.next;
        place = " near line " + token.beginLine + ", column " + token.beginColumn;
      }
      throw new BlindsumException("The SQL has a syntax error" + place + ".");
    }
  }

  /** The parser knows dozens of dialects, so we rebuild what we read and see if that is all. */
  private static boolean hasOnlyKnownClauses(PlainSelect select, Table table) {
    var plainTable = new Table(table.getSchemaName(), table.getName());
    if (table.getAlias() != null) {
      plainTable.setAlias(new Alias(table.getAlias().getName(), table.getAlias().isUseAs()));
    }
    PlainSelect known = new PlainSelect();
    known.setSelectItems(select.getSelectItems());
    known.setFromItem(plainTable);
    known.setWhere(select.getWhere());
    known.setOrderByElements(select.getOrderByElements());
    if (select.getGroupBy() != null) {
      GroupByElement groupBy = new GroupByElement();
      groupBy.setGroupByExpressions(select.getGroupBy().getGroupByExpressionList());
      known.setGroupByElement(groupBy);
    }
    if (select.getLimit() != null) {
      known.setLimit(new Limit().withRowCount(select.getLimit().getRowCount()));
    }
    return known.toString().equals(select.toString());
  }
}
