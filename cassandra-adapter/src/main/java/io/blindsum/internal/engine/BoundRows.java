package io.blindsum.internal.engine;

import io.blindsum.internal.value.ByteRow;
import java.util.List;

/**
 * {@link TypedRows} with the values of one run. Immutable.
 *
 * @param tests one for each of the statement's filters
 */
record BoundRows(TypedRows typed, ByteRow constants, List<BoundTest> tests) {}
