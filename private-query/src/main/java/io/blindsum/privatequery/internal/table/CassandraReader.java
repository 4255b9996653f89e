package io.blindsum.privatequery.internal.table;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a whole Cassandra table into memory, in pages that follow the size of its rows. */
public final class CassandraReader {
  private static final Pattern NAME = Pattern.compile("(\\w+|\"\\w+\")\\.(\\w+|\"\\w+\")");
  private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(60);
  private static final int FIRST_ROWS = 8;
  private static final int MOST_ROWS = 5000;
  private static final int MOST_GROWTH = 16;
  private static final int PAGE_BYTES = 4 << 20;
  private static final Map<DataType, ColumnKind> KINDS =
      Map.ofEntries(
          Map.entry(DataTypes.TINYINT, ColumnKind.NUMBER),
          Map.entry(DataTypes.SMALLINT, ColumnKind.NUMBER),
          Map.entry(DataTypes.INT, ColumnKind.NUMBER),
          Map.entry(DataTypes.BIGINT, ColumnKind.NUMBER),
          Map.entry(DataTypes.COUNTER, ColumnKind.NUMBER),
          Map.entry(DataTypes.VARINT, ColumnKind.NUMBER),
          Map.entry(DataTypes.DECIMAL, ColumnKind.NUMBER),
          Map.entry(DataTypes.DATE, ColumnKind.DATE),
          Map.entry(DataTypes.TEXT, ColumnKind.TEXT),
          Map.entry(DataTypes.ASCII, ColumnKind.TEXT),
          Map.entry(DataTypes.BOOLEAN, ColumnKind.BOOLEAN));

  private CassandraReader() {}

  /** Reads the table that CQL would call {@code keyspace.table}. */
  public static TableData read(CqlSession session, String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new BlindsumException("Name the table as KEYSPACE.TABLE, not as " + name + ".");
    }
    CqlIdentifier keyspace = CqlIdentifier.fromCql(quoted(parts.group(1)));
    CqlIdentifier table = CqlIdentifier.fromCql(quoted(parts.group(2)));
    // The result describes the columns as they are now, which the driver's schema may not yet.
    SimpleStatement select =
        SimpleStatement.newInstance(
                "SELECT * FROM " + keyspace.asCql(false) + "." + table.asCql(false))
            .setIdempotent(true)
            .setTimeout(PAGE_TIMEOUT);
    ResultSet result = session.execute(select.setPageSize(FIRST_ROWS));
    TableBuilder builder = new TableBuilder(keyspace.asInternal() + "." + table.asInternal());
    List<CqlIdentifier> served = new ArrayList<>();
    for (var column : result.getColumnDefinitions()) {
      ColumnKind kind = KINDS.get(column.getType());
      if (kind == null) {
        builder.omit(
            column.getName().asInternal(), "its type is " + column.getType().asCql(false, true));
      } else {
        builder.addColumn(column.getName().asInternal(), kind);
        served.add(column.getName());
      }
    }
    @Nullable Object[] values = new Object[served.size()];
    while (true) {
      int rows = result.getAvailableWithoutFetching();
      for (int i = 0; i < rows; i++) {
        Row row = requireNonNull(result.one());
        for (int index = 0; index < values.length; index++) {
          values[index] = row.getObject(served.get(index));
        }
        builder.addRow(values);
      }
      ExecutionInfo page = result.getExecutionInfo();
      if (page.getPagingState() == null) {
        return builder.build();
      }
      double growth =
          Math.min(MOST_GROWTH, (double) PAGE_BYTES / Math.max(1, page.getResponseSizeInBytes()));
      int next = (int) Math.max(1, Math.min(MOST_ROWS, rows * growth));
      result = session.execute(select.setPageSize(next).setPagingState(page.getPagingState()));
    }
  }

  private static String quoted(String name) {
    return name.startsWith("\"") ? name : '"' + name.toLowerCase(Locale.ROOT) + '"';
  }
}
