/** Encoders build a value's ciphertext out of cached ones, over any additive scheme. */
@NullMarked
package io.blindsum.core.encoder;

import org.jspecify.annotations.NullMarked;
