/** Reads SQL into the shape that a provider sees and the secrets that the analyst keeps. */
@NullMarked
package io.blindsum.privatequery.internal.query;

import org.jspecify.annotations.NullMarked;
