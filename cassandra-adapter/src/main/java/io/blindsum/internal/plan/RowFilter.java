package io.blindsum.internal.plan;

import java.util.List;

/**
 * A relation of a WHERE clause that the client applies to each row.
 *
 * @param inputs the one that is tested, or those that make up the tuple
 */
public record RowFilter(List<Integer> inputs, boolean tuple, ValueTest test) {}
