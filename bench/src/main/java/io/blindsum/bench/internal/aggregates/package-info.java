/** Measures aggregates over large encrypted tables against Cassandra's own. */
@NullMarked
package io.blindsum.bench.internal.aggregates;

import org.jspecify.annotations.NullMarked;
