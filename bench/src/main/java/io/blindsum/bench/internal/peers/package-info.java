/** The suite {@code peers}: Blindsum against the libraries that a user would otherwise take. */
@NullMarked
package io.blindsum.bench.internal.peers;

import org.jspecify.annotations.NullMarked;
