package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.table.RowGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * As many chunks as are worked on at once, of rows in the order of their groups. Immutable.
 *
 * @param start its first row in that order
 * @param end the row after its last
 * @param runs each stretch of one group within one chunk
 */
record ChunkBatch(int start, int end, List<Run> runs) {
  record Run(int group, int start, int end) {}

  /** Divides the rows. Both sides can, as the groups' sizes are public. */
  static List<ChunkBatch> divide(List<RowGroup> groups, int chunkRows, int chunksPerBatch) {
    Map<Integer, List<Run>> runsByBatch = new TreeMap<>();
    int row = 0;
    for (int group = 0; group < groups.size(); group++) {
      for (int end = row + groups.get(group).rows(); row < end; ) {
        Run run = new Run(group, row, Math.min(end, (row / chunkRows + 1) * chunkRows));
        runsByBatch
            .computeIfAbsent(row / chunkRows / chunksPerBatch, batch -> new ArrayList<>())
            .add(run);
        row = run.end();
      }
    }
    return runsByBatch.values().stream()
        .map(runs -> new ChunkBatch(runs.get(0).start(), runs.get(runs.size() - 1).end(), runs))
        .toList();
  }
}
