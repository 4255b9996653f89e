/** Runs other programs. */
@NullMarked
package io.blindsum.bench.internal;

import org.jspecify.annotations.NullMarked;
