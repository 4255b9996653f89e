package io.blindsum.internal.engine;

import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.expression.Expression;
import io.blindsum.internal.plan.RowFilter;
import io.blindsum.internal.plan.RowInput;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Filters the server's rows, and opens the cells of those that pass. A cell that no filter has
 * needed so far stays shut. One instance reads one page.
 */
final class InputReader {
  /** The plain inputs of the last row that passed. */
  final Expression.Scope scope;

  private final ColumnCiphers ciphers;
  private final RowCodec codec;
  private final int firstInput;
  private final RowFilter[] filters;
  private final BoundTest[] tests;
  private final boolean[] encrypted;
  private final ByteRow inputs;

  /** For each filter the inputs that it is the first to need, and last all the others. */
  private final int[][] stages;

  private long cells;
  private long start;

  /** Takes the position of the first input in the server's rows. */
  InputReader(BoundRows rows, int firstInput, ColumnCiphers ciphers) {
    List<RowInput> planned = rows.typed().inputs;
    List<RowCodec.Field> fields = new ArrayList<>(Collections.nCopies(firstInput, RowCodec.PLAIN));
    this.encrypted = new boolean[planned.size()];
    for (int i = 0; i < encrypted.length; i++) {
      RowInput input = planned.get(i);
      encrypted[i] = input.column() != null;
      fields.add(
          RowCodec.Field.of(
              input.column(), input.key().stream().map(part -> firstInput + part).toList()));
    }
    this.ciphers = ciphers;
    this.codec = RowCodec.untimed(ciphers, fields);
    this.firstInput = firstInput;
    this.filters = rows.typed().clauses.filters().toArray(RowFilter[]::new);
    this.tests = rows.tests().toArray(BoundTest[]::new);
    this.inputs = new ByteRow(new ByteBuffer[planned.size()]);
    this.scope = new Expression.Scope(inputs, rows.constants());
    this.stages = new int[filters.length + 1][];
    Set<Integer> read = new HashSet<>();
    for (int i = 0; i < stages.length; i++) {
      IntStream needed =
          i < filters.length
              ? filters[i].inputs().stream().mapToInt(Integer::intValue)
              : IntStream.range(0, planned.size());
      stages[i] = needed.filter(read::add).toArray();
    }
  }

  /** Whether a row passes the filters. */
  boolean passes(ByteRow row) {
    for (int i = 0; i < filters.length; i++) {
      read(stages[i], row);
      if (!tests[i].holdsFor(subjectOf(filters[i]))) {
        return false;
      }
    }
    return true;
  }

  /** Completes the {@link #scope} for the row that has just passed. */
  void readRest(ByteRow row) {
    read(stages[filters.length], row);
  }

  /** Counts the page's cells in the session's metrics. Timing each would slow the scan. */
  void finish() {
    if (cells > 0) {
      ciphers.opening.add(cells, System.nanoTime() - start);
    }
  }

  private void read(int[] indices, ByteRow row) {
    for (int index : indices) {
      ByteBuffer value = row.get(firstInput + index);
      if (encrypted[index] && value != null) {
        start = cells++ == 0 ? System.nanoTime() : start;
        value = codec.open(firstInput + index, row);
      }
      inputs.set(index, value);
    }
  }

  /** A partition that has only static columns has no clustering key. */
  private @Nullable ByteBuffer subjectOf(RowFilter filter) {
    ByteBuffer first = inputs.get(filter.inputs().get(0));
    return filter.tuple() && first != null
        ? Values.packFields(filter.inputs().stream().map(inputs::get).toList())
        : first;
  }
}
