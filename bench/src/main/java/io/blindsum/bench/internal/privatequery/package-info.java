/** The planner against the published protocol, on TPC-H. */
@NullMarked
package io.blindsum.bench.internal.privatequery;

import org.jspecify.annotations.NullMarked;
