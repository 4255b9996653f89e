package io.blindsum.internal.check;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A few of the values in a table's blob columns.
 *
 * @param values distinct values for each column, of which there may be none
 * @param wholeTable whether a column with no value here has none at all
 */
record CellSample(Map<CqlIdentifier, Set<Sampled>> values, boolean wholeTable) {
  /** A value, and the key of its row or, for a static column, of its partition. */
  record Sampled(ByteBuffer value, List<@Nullable ByteBuffer> key) {}

  private static final int ENOUGH_VALUES = 8;
  private static final int ENOUGH_BYTES = 1 << 20;
  private static final int LARGEST_PAGE = 256;
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** How many rows a sample reads at most, in search of a sparse column's values. */
  static final long USUAL_ROWS = 1000;

  /** How many it reads at most, in search of a second value beside one that may be damaged. */
  static final long SECOND_OPINION_ROWS = 50_000;

  /**
   * Reads from the start of the table. Values may be large, so the first page is small, and a
   * column is left out of later ones once it has enough.
   *
   * @throws DriverException if a read fails
   */
  static CellSample read(
      Backend backend,
      QualifiedName table,
      List<CqlIdentifier> columns,
      ConsistencyLevel consistency,
      long mostRows) {
    return read(backend, table, columns, Map.of(), consistency, mostRows);
  }

  /** The same, with the values that these columns of the key have beside each column's. */
  static CellSample read(
      Backend backend,
      QualifiedName table,
      List<CqlIdentifier> columns,
      Map<CqlIdentifier, List<CqlIdentifier>> keys,
      ConsistencyLevel consistency,
      long mostRows) {
    List<CqlIdentifier> key =
        keys.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    Map<CqlIdentifier, Set<Sampled>> values = new LinkedHashMap<>();
    columns.forEach(column -> values.put(column, new LinkedHashSet<>()));
    List<CqlIdentifier> wanted = columns;
    ByteBuffer position = null;
    long rows = 0;
    PageSizer sizer = new PageSizer();
    for (int size = ENOUGH_VALUES; !wanted.isEmpty(); size = Math.min(4 * size, LARGEST_PAGE)) {
      Attributes attributes = backend.newAttributes();
      attributes.pageSize = sizer.rows(size, PageSizer.PAGE_BYTES);
      attributes.pagingState = position;
      attributes.timeout = TIMEOUT;
      attributes.idempotent = true;
      String text =
          "SELECT "
              + CqlNames.list(wanted, "%s", ", ")
              + CqlNames.list(key, ", %s", "")
              + " FROM "
              + table;
      Page page =
          execute(backend, new Query.TextQuery(text, new ByteRow(), attributes), consistency);
      sizer.saw(page);
      position = page.pagingState();
      rows += page.rows().size();
      for (ByteRow row : page.rows()) {
        for (int i = 0; i < wanted.size(); i++) {
          Set<Sampled> found = requireNonNull(values.get(wanted.get(i)));
          ByteBuffer value = row.get(i);
          if (value != null && !isEnough(found)) {
            int keySize = keys.getOrDefault(wanted.get(i), List.of()).size();
            found.add(
                new Sampled(
                    value,
                    new ArrayList<>(row.asList().subList(wanted.size(), wanted.size() + keySize))));
          }
        }
      }
      if (position == null || rows >= mostRows) {
        return new CellSample(values, position == null);
      }
      // Past the usual rows, the search goes on only for columns with one value or none.
      boolean far = rows >= USUAL_ROWS;
      wanted =
          wanted.stream()
              .filter(
                  column -> {
                    Set<Sampled> found = requireNonNull(values.get(column));
                    return far ? found.size() < 2 : !isEnough(found);
                  })
              .toList();
    }
    return new CellSample(values, false);
  }

  /** A guardrail may forbid the level, and then the application's own serves. */
  private static Page execute(Backend backend, Query read, ConsistencyLevel consistency) {
    try {
      read.attributes().consistency = consistency;
      return backend.run(read);
    } catch (InvalidQueryException forbidden) {
      read.attributes().consistency = null;
      return backend.run(read);
    }
  }

  /** One value is never enough, since it may be damaged. */
  private static boolean isEnough(Set<Sampled> values) {
    return values.size() >= ENOUGH_VALUES
        || (values.size() > 1
            && values.stream().mapToLong(each -> each.value().remaining()).sum() >= ENOUGH_BYTES);
  }

  /** Whether reading on could find a second value of a column that has shown one. */
  boolean hasLoneValue() {
    return !wholeTable && values.values().stream().anyMatch(found -> found.size() == 1);
  }

  Set<Sampled> of(CqlIdentifier column) {
    return values.getOrDefault(column, Set.of());
  }

  /** The headers of those of a column's values that look like cells of a keyring. */
  List<CellHeader> headers(CqlIdentifier column, String keyringId) {
    return of(column).stream()
        .flatMap(each -> CellHeaders.of(each.value(), keyringId).stream())
        .toList();
  }

  /** The ids of the keyrings whose cells are in a column. The empty id stands for other values. */
  Set<String> keyringsIn(CqlIdentifier column) {
    return of(column).stream()
        .map(each -> CellHeaders.of(each.value()).map(CellHeaders::keyringOf).orElse(""))
        .collect(Collectors.toSet());
  }
}
