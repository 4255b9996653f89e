/** The suite {@code encryption}: what one Symmetria cell costs. */
@NullMarked
package io.blindsum.bench.internal.encryption;

import org.jspecify.annotations.NullMarked;
