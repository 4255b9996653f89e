package io.blindsum.internal.codec;

import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ciphers of a client's columns, which all its {@link RowCodec}s share. Thread-safe. */
public final class ColumnCiphers {
  public final CellEngine engine;
  public final CellTimer sealing;
  public final CellTimer opening;
  private final Map<String, ColumnCipher> byLabel = new ConcurrentHashMap<>();

  /** Work is counted and timed only if {@code timed}. */
  public ColumnCiphers(CellEngine engine, boolean timed) {
    this.engine = engine;
    this.sealing = new CellTimer(timed);
    this.opening = new CellTimer(timed);
  }

  /** A column's cipher, for its headers and sums. Cells go through a {@link RowCodec}. */
  public ColumnCipher of(ProtectedColumn column) {
    ColumnCipher found = byLabel.get(column.label());
    return found != null
        ? found
        : byLabel.computeIfAbsent(column.label(), label -> engine.column(column.spec()));
  }

  /** The codec of a template's values. */
  public RowCodec codec(Template template) {
    return new RowCodec(
        this,
        template.parameters().stream()
            .map(
                each ->
                    each instanceof Parameter.Sealed sealed ? sealed.placement() : RowCodec.PLAIN)
            .toList());
  }

  /** The codec of rows that have these columns. A null stands for a plain one. */
  public RowCodec codec(Stream<@Nullable ProtectedColumn> columns) {
    return new RowCodec(
        this,
        columns
            .map(column -> column == null ? RowCodec.PLAIN : new CellPlacement.Cell(column))
            .toList());
  }
}
