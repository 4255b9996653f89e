/** The sealed file that keeps precomputed tables between runs. Not part of the API. */
@NullMarked
package io.blindsum.core.internal.cache;

import org.jspecify.annotations.NullMarked;
