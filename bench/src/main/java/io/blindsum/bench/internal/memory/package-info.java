/** The suite {@code memory}: what a process holds while it encrypts. */
@NullMarked
package io.blindsum.bench.internal.memory;

import org.jspecify.annotations.NullMarked;
