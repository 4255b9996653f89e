/** Ways to encrypt numbers that can be timed and then checked, which many suites share. */
@NullMarked
package io.blindsum.bench.cells;

import org.jspecify.annotations.NullMarked;
