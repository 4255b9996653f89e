/** BFV with batching, for private queries. Not part of the API. */
@NullMarked
package io.blindsum.seal.internal.bfv;

import org.jspecify.annotations.NullMarked;
