/**
 * What is needed from Cassandra, in bytes. Start at {@link io.blindsum.internal.backend.Backend}.
 */
@NullMarked
package io.blindsum.internal.backend;

import org.jspecify.annotations.NullMarked;
