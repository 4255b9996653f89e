/** {@code blindsum mpi}: commands whose work is shared between the ranks of an Open MPI job. */
@NullMarked
package io.blindsum.mpi.internal;

import org.jspecify.annotations.NullMarked;
