/** Incremental Rache (INCHE): cached pivots and nuances. */
@NullMarked
package io.blindsum.core.encoder.internal.incremental;

import org.jspecify.annotations.NullMarked;
