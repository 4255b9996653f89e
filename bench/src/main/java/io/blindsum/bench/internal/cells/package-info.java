/** Makes the cells and ciphertexts that the suites time. */
@NullMarked
package io.blindsum.bench.internal.cells;

import org.jspecify.annotations.NullMarked;
