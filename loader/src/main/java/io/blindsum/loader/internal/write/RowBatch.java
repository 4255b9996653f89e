package io.blindsum.loader.internal.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows that are written together, at one timestamp, so no two of them share a key. */
public final class RowBatch {
  final List<EncodedRow> rows = new ArrayList<>();
  final Set<Long> keys = new HashSet<>(256);

  /** No row of the batch comes before this record. */
  final long firstRecord;

  int weight;
  long timestamp;
  int attempts;

  RowBatch(long firstRecord) {
    this.firstRecord = firstRecord;
  }

  void add(EncodedRow row) {
    rows.add(row);
    weight += row.weight;
  }

  RowBatch part(int from, int to) {
    RowBatch part = new RowBatch(firstRecord);
    rows.subList(from, to).forEach(part::add);
    part.timestamp = timestamp;
    return part;
  }
}
