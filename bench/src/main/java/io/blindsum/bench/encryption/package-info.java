/** The suite {@code encryption}: what one Symmetria cell costs. */
@NullMarked
package io.blindsum.bench.encryption;

import org.jspecify.annotations.NullMarked;
