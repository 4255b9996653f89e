/** Runs an aggregate in splits. Start at {@link io.blindsum.internal.aggregate.AggregatePager}. */
@NullMarked
package io.blindsum.internal.aggregate;

import org.jspecify.annotations.NullMarked;
