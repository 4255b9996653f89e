/** The suite {@code scaling}: more threads and more MPI ranks. */
@NullMarked
package io.blindsum.bench.internal.scaling;

import org.jspecify.annotations.NullMarked;
