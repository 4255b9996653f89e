package io.blindsum.internal.plan;

import io.blindsum.core.cell.CellHeader;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * The aggregates with which the server sums one column.
 *
 * @param lanes whether Cassandra's own sum adds the cells
 * @param adds whether {@link SumFunctions#ADD} is asked for
 * @param products the argument of {@link SumFunctions#MULTIPLY} for each header
 */
public record SumSelectors(boolean lanes, boolean adds, Map<CellHeader, ByteBuffer> products) {}
