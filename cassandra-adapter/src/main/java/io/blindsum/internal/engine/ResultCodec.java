package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.KeyColumn;
import io.blindsum.internal.plan.ResultCells;
import io.blindsum.internal.plan.Rewrite;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns the pages that have one list of columns into the application's: it opens their cells, drops
 * the columns that were added for the key, and prints JSON. Thread-safe.
 */
final class ResultCodec {
  /** The columns that the application sees. */
  final List<ResultColumn> shown;

  private final List<ResultColumn> selected = new ArrayList<>();
  private final RowCodec rows;
  private final boolean json;

  ResultCodec(Rewrite rewrite, List<ResultColumn> stored, ColumnCiphers ciphers) {
    List<CqlIdentifier> names = stored.stream().map(ResultColumn::name).toList();
    List<RowCodec.Field> fields = new ArrayList<>();
    for (ResultColumn column : stored) {
      CellPlacement placement = rewrite.resultCells().placementIn(column);
      fields.add(new RowCodec.Field(placement, positionsOf(placement.key(), names)));
      if (rewrite.resultCells().cells().isEmpty() || !ResultCells.isHidden(column.name())) {
        selected.add(rewrite.shown(column, placement.type()));
      }
    }
    this.rows = new RowCodec(ciphers, fields);
    this.json = rewrite.resultCells().json();
    this.shown = json ? List.of(rewrite.tables().get(0).jsonColumn()) : List.copyOf(selected);
  }

  /** Where a result lacks a part of the key, the cells that need it do not open. */
  private static List<Integer> positionsOf(List<KeyColumn> key, List<CqlIdentifier> names) {
    return key.stream()
        .map(
            column -> {
              int hidden = names.indexOf(ResultCells.hiddenName(column.name()));
              return hidden >= 0 ? hidden : names.indexOf(column.name());
            })
        .takeWhile(position -> position >= 0)
        .toList();
  }

  /** Whether a page may be opened on an I/O thread. */
  boolean opensQuickly(Page page) {
    return json ? page.rows().isEmpty() : rows.opensQuickly(page.rows());
  }

  Page open(Page page) {
    List<ByteRow> opened = new ArrayList<>(page.rows().size());
    for (ByteRow stored : page.rows()) {
      ByteRow row = rows.open(stored);
      if (json) {
        row = new ByteRow(Json.row(selected, row.asList()));
      } else if (row.size() > selected.size()) {
        row = new ByteRow(Arrays.copyOf(row.array(), selected.size()));
      }
      opened.add(row);
    }
    return new Page(shown, opened, page.pagingState(), page.warnings(), page.details());
  }
}
