package io.blindsum.internal.codec;

import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.Template;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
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
    List<Parameter> parameters = template.parameters();
    IdentityHashMap<Parameter, Integer> positions = new IdentityHashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      positions.put(parameters.get(i), i);
    }
    List<RowCodec.Field> fields = new ArrayList<>();
    for (Parameter parameter : parameters) {
      if (parameter instanceof Parameter.Sealed sealed) {
        fields.add(
            new RowCodec.Field(
                sealed.placement(), sealed.key().stream().map(positions::get).toList()));
      } else if (parameter instanceof Parameter.Candidate candidate) {
        fields.add(new RowCodec.Field(candidate.placement(), List.of()));
      } else {
        fields.add(RowCodec.PLAIN);
      }
    }
    return new RowCodec(this, fields);
  }

  /** The codec of rows that have a table's key, or its first columns. A null is a plain one. */
  public RowCodec keyCodec(Stream<@Nullable ProtectedColumn> columns) {
    return new RowCodec(this, columns.map(column -> RowCodec.Field.of(column, List.of())).toList());
  }

  /** A codec for cells that come one at a time, each with its key. */
  public RowCodec cellCodec() {
    return new RowCodec(this, List.of());
  }
}
