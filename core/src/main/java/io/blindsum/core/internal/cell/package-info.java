/**
 * Turns a column's values into cells and back, and keeps the tables for that in a cache file. Start
 * at {@link io.blindsum.core.internal.cell.CellEngine}.
 */
@NullMarked
package io.blindsum.core.internal.cell;

import org.jspecify.annotations.NullMarked;
