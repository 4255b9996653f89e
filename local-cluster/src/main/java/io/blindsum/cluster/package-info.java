/** Real Cassandra nodes on loopback, for demonstrations, tests and benchmarks. */
@NullMarked
package io.blindsum.cluster;

import org.jspecify.annotations.NullMarked;
