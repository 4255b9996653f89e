/** The suites that time the session, sums, loads and private queries from end to end. */
@NullMarked
package io.blindsum.bench.internal.product;

import org.jspecify.annotations.NullMarked;
