package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.Split;
import io.blindsum.internal.plan.SplitStatement;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some static columns of a table under its partition key, or some regular ones under its primary
 * key. Reading the two apart visits a static cell once, and finds partitions that have no row.
 * Thread-safe.
 */
public final class ColumnGroup {
  private static final TypeCodec<List<Long>> WRITE_TIMES = TypeCodecs.listOf(TypeCodecs.BIGINT);
  private static final TypeCodec<List<Integer>> TTLS = TypeCodecs.listOf(TypeCodecs.INT);

  /** A job holds a page for each of its threads. */
  private static final int PAGE_BYTES = 1 << 20;

  final RowQueries queries;
  final CellTable table;
  final List<CqlIdentifier> key;

  /** A WHERE clause with a variable for each column of the key. */
  final String whereKey;

  private final boolean statics;
  private final List<CqlIdentifier> columns;
  private final String select;
  private final PageSizer sizer = new PageSizer();

  /** Rows of a token range, and where its next page starts if it has one. */
  public record RowPage(List<StoredRow> entries, @Nullable ByteBuffer next) {}

  private ColumnGroup(
      RowQueries queries, CellTable table, boolean statics, List<CqlIdentifier> columns) {
    this.queries = queries;
    this.table = table;
    this.statics = statics;
    this.key = statics ? table.schema.partitionKey() : table.schema.primaryKey();
    this.columns = columns;
    this.whereKey = " WHERE " + CqlNames.list(key, "%s = ?", " AND ");
    this.select =
        (statics ? "SELECT DISTINCT " : "SELECT ")
            + CqlNames.list(key, "%s", ", ")
            + CqlNames.list(columns, ", %1$s, writetime(%1$s), ttl(%1$s)", "")
            + " FROM "
            + table.name;
  }

  /** The groups that hold any of these columns outside the primary key. */
  public static List<ColumnGroup> holding(
      RowQueries queries, CellTable table, Set<CqlIdentifier> names) {
    return withRows(queries, table, names).stream()
        .filter(group -> !group.columns.isEmpty())
        .toList();
  }

  /** The groups that hold any of these columns, be it in the primary key. */
  public static List<ColumnGroup> covering(
      RowQueries queries, CellTable table, Set<CqlIdentifier> names) {
    if (Collections.disjoint(table.schema.primaryKey(), names)) {
      return holding(queries, table, names);
    }
    // A partition with only a plain static cell still has its key.
    Set<CqlIdentifier> wanted = new HashSet<>(names);
    wanted.addAll(table.schema.statics());
    return withRows(queries, table, wanted);
  }

  /** The regular group, even if it has none of these columns, and the static one if it has. */
  static List<ColumnGroup> withRows(RowQueries queries, CellTable table, Set<CqlIdentifier> names) {
    List<ColumnGroup> groups = new ArrayList<>();
    for (boolean statics : List.of(false, true)) {
      List<CqlIdentifier> columns =
          table.schema.columns().keySet().stream()
              .filter(
                  name -> names.contains(name) && table.schema.statics().contains(name) == statics)
              .filter(name -> !table.schema.primaryKey().contains(name))
              .toList();
      if (!statics || !columns.isEmpty()) {
        groups.add(new ColumnGroup(queries, table, statics, columns));
      }
    }
    return groups;
  }

  public boolean isStatic() {
    return statics;
  }

  public List<CqlIdentifier> columns() {
    return columns;
  }

  /** Reads a page of a token range, of about a megabyte at most. */
  public RowPage page(Split.TokenRange range, int mostRows, @Nullable ByteBuffer start) {
    SplitStatement text =
        range.restrict(new SplitStatement(Map.of()).add(select), table.schema.partitionKey());
    long now = queries.now();
    Query query = queries.withCurrentReadRepair(text.text(), ByteRow.copyOf(text.values()), now);
    query.attributes().pageSize = sizer.rows(mostRows, PAGE_BYTES);
    query.attributes().pagingState = start;
    Page page = queries.run(query);
    sizer.saw(page.rows().size(), PageSizer.bytesIn(page.rows()));
    return new RowPage(
        page.rows().stream().flatMap(row -> storedRow(page, row, now).stream()).toList(),
        page.pagingState());
  }

  public Optional<StoredRow> read(List<ByteBuffer> keyValues) {
    long now = queries.now();
    Page page = queries.run(queries.bind(select + whereKey, ByteRow.copyOf(keyValues), now));
    return page.rows().stream().findFirst().flatMap(row -> storedRow(page, row, now));
  }

  /** Whether a row exists at a second, as read at this level or else at the usual one. */
  boolean exists(List<ByteBuffer> keyValues, long second, @Nullable ConsistencyLevel level) {
    String text = "SELECT " + CqlNames.list(key, "%s", ", ") + " FROM " + table.name + whereKey;
    Query query = queries.withCurrentReadRepair(text, ByteRow.copyOf(keyValues), second);
    query.attributes().routingKeyspace = table.name.keyspace();
    query.attributes().routeToPartition(keyValues.subList(0, table.schema.partitionKey().size()));
    if (level != null) {
      query.attributes().consistency = level;
    }
    return !queries.run(query).rows().isEmpty();
  }

  /** Prepares to find out when a row that holds only its key expires. */
  public RowExpiry expiryOf(StoredRow bareRow) {
    return RowExpiry.of(this, bareRow);
  }

  private Optional<StoredRow> storedRow(Page page, ByteRow row, long now) {
    List<@Nullable ByteBuffer> keyValues = row.asList().subList(0, key.size());
    if (keyValues.contains(null) && table.schema.statics().isEmpty()) {
      throw new JobAbortedException(
          table.name
              + " has a row that lacks a part of its clustering key, as COMPACT STORAGE allows. Write such rows again with their whole key, and delete the old ones");
    } else if (keyValues.contains(null)) {
      return Optional.empty(); // The stand-in row of a partition that has only static cells.
    }
    Map<CqlIdentifier, StoredValue> fields = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      int index = key.size() + 3 * i;
      ByteBuffer value = row.get(index);
      if (value != null && row.get(index + 1) != null) {
        boolean inParts = page.columns().get(index + 1).type() instanceof ListType;
        fields.put(columns.get(i), new StoredValue(value, stamps(row, index + 1, inParts, now)));
      }
    }
    return statics && fields.isEmpty()
        ? Optional.empty()
        : Optional.of(new StoredRow(List.copyOf(keyValues), fields, now));
  }

  private static List<CellTimes> stamps(ByteRow row, int index, boolean inParts, long now) {
    if (!inParts) {
      return List.of(
          stamp(
              row.getLong(index),
              TypeCodecs.INT.decode(row.get(index + 1), ProtocolVersion.DEFAULT),
              now));
    }
    List<Long> writeTimes = row.get(index, WRITE_TIMES);
    List<Integer> lives = row.get(index + 1, TTLS);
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
}
