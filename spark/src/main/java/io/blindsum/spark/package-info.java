/** Sums of cells in Spark, and encrypted sessions for the Spark Cassandra Connector. */
@NullMarked
package io.blindsum.spark;

import org.jspecify.annotations.NullMarked;
