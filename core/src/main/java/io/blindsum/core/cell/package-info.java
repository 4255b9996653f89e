/** What describes a column and its cells to a scheme. */
@NullMarked
package io.blindsum.core.cell;

import org.jspecify.annotations.NullMarked;
