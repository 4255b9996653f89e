/** Rache: radix-based caching. */
@NullMarked
package io.blindsum.core.encoder.rache;

import org.jspecify.annotations.NullMarked;
