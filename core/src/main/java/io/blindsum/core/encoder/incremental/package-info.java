/** Incremental Rache (INCHE): cached pivots and nuances. */
@NullMarked
package io.blindsum.core.encoder.incremental;

import org.jspecify.annotations.NullMarked;
