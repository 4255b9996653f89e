/** The suite {@code encryption}: what one Symmetria or Paillier cell costs. */
@NullMarked
package io.blindsum.bench.encryption;

import org.jspecify.annotations.NullMarked;
