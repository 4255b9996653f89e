package io.blindsum.internal.plan;

import java.util.List;

/**
 * A SELECT whose rows the client filters or computes from, taken apart. Immutable.
 *
 * @param shape a statement with the same result columns and no clauses, from which their types are
 *     learnt
 * @param position if the client filters, the inputs that tell where a row stands among the others:
 *     its token unless the statement lists its partitions, and its primary key as stored
 */
public record ClientSelect(
    SelectClauses clauses,
    String shape,
    List<RowInput> inputs,
    List<Selection> results,
    List<Integer> position) {}
