/** Runs other programs. */
@NullMarked
package io.blindsum.bench.internal.process;

import org.jspecify.annotations.NullMarked;
