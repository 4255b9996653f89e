/** Symmetria: symmetric homomorphic encryption, additive with a tag, and multiplicative. */
@NullMarked
package io.blindsum.core.symmetria;

import org.jspecify.annotations.NullMarked;
