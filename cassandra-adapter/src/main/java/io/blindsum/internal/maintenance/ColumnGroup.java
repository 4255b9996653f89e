package io.blindsum.internal.maintenance;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import io.blindsum.internal.cql.CqlNames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some static columns of a table under its partition key, or some regular ones under its primary
 * key. Reading the two apart visits a static cell once, and finds partitions that have no row.
 * Thread-safe.
 */
final class ColumnGroup {
  private final RowQueries server;
  private final TableMetadata table;
  private final boolean statics;
  private final List<ColumnMetadata> key;
  private final List<ColumnMetadata> columns;
  private final String select;
  private final String whereKey;
  private final String selectKey;
  private final String selectRange;

  /** Rows of a token range, and where its next page starts if it has one. */
  record RowPage(List<StoredRow> entries, int largestRow, @Nullable ByteBuffer next) {}

  private ColumnGroup(
      RowQueries server, TableMetadata table, boolean statics, List<ColumnMetadata> columns) {
    this.server = server;
    this.table = table;
    this.statics = statics;
    this.key = statics ? table.getPartitionKey() : table.getPrimaryKey();
    this.columns = columns;
    String stamped = columns.isEmpty() ? "" : ", ";
    this.select =
        (statics ? "SELECT DISTINCT " : "SELECT ")
            + (list(key, "%s", ", ") + stamped)
            + list(columns, "%1$s, writetime(%1$s), ttl(%1$s)", ", ")
            + (" FROM " + tableName());
    this.whereKey = " WHERE " + list(key, "%s = ?", " AND ");
    this.selectKey = "SELECT " + list(key, "%s", ", ") + " FROM " + tableName() + whereKey;
    String token = "token(" + list(table.getPartitionKey(), "%s", ", ") + ")";
    this.selectRange = select + " WHERE " + token + " >= ? AND " + token + " <= ?";
  }

  /** The sections that hold any of these columns outside the primary key. */
  static List<ColumnGroup> holding(RowQueries server, TableMetadata table, Set<CqlIdentifier> names) {
    return withRows(server, table, names).stream()
        .filter(section -> !section.columns.isEmpty())
        .toList();
  }

  /** The sections that hold any of these columns, be it in the primary key. */
  static List<ColumnGroup> covering(RowQueries server, TableMetadata table, Set<CqlIdentifier> names) {
    if (table.getPrimaryKey().stream().noneMatch(column -> names.contains(column.getName()))) {
      return holding(server, table, names);
    }
    // A partition with only a plain static cell still has its key.
    Set<CqlIdentifier> wanted = new HashSet<>(names);
    table.getColumns().values().stream()
        .filter(ColumnMetadata::isStatic)
        .forEach(column -> wanted.add(column.getName()));
    return withRows(server, table, wanted);
  }

  /** The regular section, even if it has none of these columns, and the static one if it has. */
  static List<ColumnGroup> withRows(RowQueries server, TableMetadata table, Set<CqlIdentifier> names) {
    List<ColumnGroup> sections = new ArrayList<>();
    for (boolean statics : List.of(false, true)) {
      List<ColumnMetadata> columns =
          table.getColumns().values().stream()
              .filter(column -> names.contains(column.getName()) && column.isStatic() == statics)
              .filter(column -> !table.getPrimaryKey().contains(column))
              .toList();
      if (!statics || !columns.isEmpty()) {
        sections.add(new ColumnGroup(server, table, statics, columns));
      }
    }
    return sections;
  }

  static String list(List<ColumnMetadata> columns, String format, String separator) {
    return columns.stream()
        .map(column -> format.formatted(CqlNames.cql(column.getName())))
        .collect(joining(separator));
  }

  TableMetadata table() {
    return table;
  }

  String tableName() {
    return CqlNames.cql(table.getKeyspace(), table.getName());
  }

  boolean isStatic() {
    return statics;
  }

  List<ColumnMetadata> key() {
    return key;
  }

  List<ColumnMetadata> columns() {
    return columns;
  }

  /** A WHERE clause with a variable for each column of the key. */
  String whereKey() {
    return whereKey;
  }

  /** Reads a page of the tokens from {@code first} to {@code last}, both included. */
  RowPage page(long first, long last, int size, @Nullable ByteBuffer start) {
    SimpleStatement statement =
        RowQueries.withCurrentReadRepair(
            server.bind(selectRange, 0, List.of()).setLong(0, first).setLong(1, last));
    long now = server.now();
    ResultSet result = server.run(statement.setPageSize(size).setPagingState(start), now);
    ByteBuffer next = result.getExecutionInfo().getPagingState();
    List<StoredRow> entries = new ArrayList<>();
    int largest = 0;
    for (int left = result.getAvailableWithoutFetching(); left > 0; left--) {
      Row row = Objects.requireNonNull(result.one());
      largest = Math.max(largest, sizeOf(row));
      entry(row, now).ifPresent(entries::add);
    }
    return new RowPage(entries, largest, next);
  }

  Optional<StoredRow> read(List<ByteBuffer> keyValues) {
    long now = server.now();
    Row row = server.run(server.bind(select + whereKey, 0, keyValues), now).one();
    return row == null ? Optional.empty() : entry(row, now);
  }

  /** Prepares to find out when a row that holds only its key expires. */
  RowExpiry expiryOf(StoredRow bareRow) {
    return RowExpiry.of(
        server,
        table,
        RowQueries.withCurrentReadRepair(server.bind(selectKey, 0, bareRow.key())),
        bareRow.readAt());
  }

  private Optional<StoredRow> entry(Row row, long now) {
    List<ByteBuffer> keyValues = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      ByteBuffer value = row.getBytesUnsafe(i);
      if (value == null) {
        return Optional.empty(); // The stand-in row of a partition that has only static cells.
      }
      keyValues.add(value);
    }
    Map<CqlIdentifier, StoredValue> fields = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      int index = key.size() + 3 * i;
      ByteBuffer value = row.getBytesUnsafe(index);
      if (value != null && !row.isNull(index + 1)) {
        fields.put(columns.get(i).getName(), new StoredValue(value, stamps(row, index + 1, now)));
      }
    }
    return statics && fields.isEmpty()
        ? Optional.empty()
        : Optional.of(new StoredRow(keyValues, fields, now));
  }

  private static List<CellTimes> stamps(Row row, int index, long now) {
    DataType type = row.getType(index);
    if (!(type instanceof ListType)) {
      return List.of(stamp(row.getLong(index), row.get(index + 1, Integer.class), now));
    }
    List<Long> writeTimes = Objects.requireNonNull(row.getList(index, Long.class));
    List<Integer> lives = Objects.requireNonNull(row.getList(index + 1, Integer.class));
    List<CellTimes> stamps = new ArrayList<>();
    for (int i = 0; i < writeTimes.size(); i++) {
      if (writeTimes.get(i) != null) {
        stamps.add(stamp(writeTimes.get(i), i < lives.size() ? lives.get(i) : null, now));
      }
    }
    return stamps;
  }

  private static CellTimes stamp(long writeTime, @Nullable Integer secondsLeft, long now) {
    return new CellTimes(writeTime, secondsLeft == null ? CellTimes.NEVER : now + secondsLeft);
  }

  private static int sizeOf(Row row) {
    int size = 0;
    for (int i = 0; i < row.size(); i++) {
      ByteBuffer value = row.getBytesUnsafe(i);
      size += value == null ? 0 : value.remaining();
    }
    return size;
  }
}
