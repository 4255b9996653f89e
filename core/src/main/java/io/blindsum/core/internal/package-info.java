/** Helpers that Blindsum's own modules share. Nothing here is API, and all of it may change. */
@NullMarked
package io.blindsum.core.internal;

import org.jspecify.annotations.NullMarked;
