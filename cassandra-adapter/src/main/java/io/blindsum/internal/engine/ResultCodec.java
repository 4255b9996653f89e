package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Term;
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
      fields.add(new RowCodec.Field(placement, positionsOf(placement.key(), names, rewrite)));
      if (rewrite.resultCells().cells().isEmpty() || !ResultCells.isHidden(column.name())) {
        selected.add(rewrite.shown(column, placement.type()));
      }
    }
    this.rows = new RowCodec(ciphers, fields);
    this.json = rewrite.resultCells().json();
    this.shown = json ? List.of(rewrite.tables().get(0).jsonColumn()) : List.copyOf(selected);
  }

  /** Where a result lacks a part of the key, the cells that need it do not open. */
  private static List<Integer> positionsOf(
      List<KeyColumn> key, List<CqlIdentifier> names, Rewrite rewrite) {
    List<Integer> positions = new ArrayList<>();
    for (KeyColumn column : key) {
      Term given = rewrite.resultCells().givenKey().get(column.name());
      int hidden = names.indexOf(ResultCells.hiddenName(column.name()));
      int position =
          given != null
              ? names.size() + rewrite.template().indexOf(given)
              : hidden >= 0 ? hidden : names.indexOf(column.name());
      if (position < 0) {
        break;
      }
      positions.add(position);
    }
    return positions;
  }

  /** Whether a page may be opened on an I/O thread. */
  boolean opensQuickly(Page page) {
    return json ? page.rows().isEmpty() : rows.opensQuickly(page.rows());
  }

  /** Takes the values that were sent too, which may give a part of the key. */
  Page open(Page page, ByteRow sent) {
    List<ByteRow> opened = page.rows();
    for (int i = 0; i < opened.size(); i++) {
      rows.open(opened.get(i), sent);
    }
    if (json) {
      opened = opened.stream().map(row -> new ByteRow(Json.row(selected, row.asList()))).toList();
    } else if (selected.size() < page.columns().size()) {
      opened = new ArrayList<>(opened);
      opened.replaceAll(row -> new ByteRow(Arrays.copyOf(row.array(), selected.size())));
    }
    return new Page(shown, opened, page.pagingState(), page.warnings(), page.details());
  }
}
