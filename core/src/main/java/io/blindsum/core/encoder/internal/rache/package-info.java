/** Rache: radix-based caching. */
@NullMarked
package io.blindsum.core.encoder.internal.rache;

import org.jspecify.annotations.NullMarked;
