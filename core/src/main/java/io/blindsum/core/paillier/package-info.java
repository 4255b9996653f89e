/** Paillier encryption in the Damgård–Jurik–Nielsen form, with cached and precomputed masks. */
@NullMarked
package io.blindsum.core.paillier;

import org.jspecify.annotations.NullMarked;
