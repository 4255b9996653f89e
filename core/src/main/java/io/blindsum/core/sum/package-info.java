/** Adds cells with no key. Start at {@link io.blindsum.core.sum.PartialSum}. */
@NullMarked
package io.blindsum.core.sum;

import org.jspecify.annotations.NullMarked;
