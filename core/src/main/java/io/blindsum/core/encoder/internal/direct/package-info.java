/** The default encoder, which caches nothing. */
@NullMarked
package io.blindsum.core.encoder.internal.direct;

import org.jspecify.annotations.NullMarked;
