/**
 * Turns a column's values into cells and back. Start at {@link io.blindsum.core.cell.CellEngine}.
 */
@NullMarked
package io.blindsum.core.cell;

import org.jspecify.annotations.NullMarked;
