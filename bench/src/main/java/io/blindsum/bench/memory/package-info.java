/** The suite {@code memory}: what a process holds while it encrypts. */
@NullMarked
package io.blindsum.bench.memory;

import org.jspecify.annotations.NullMarked;
