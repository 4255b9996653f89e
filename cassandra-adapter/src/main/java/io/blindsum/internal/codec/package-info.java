/** Seals and opens the cells of rows. Start at {@link io.blindsum.internal.codec.RowCodec}. */
@NullMarked
package io.blindsum.internal.codec;

import org.jspecify.annotations.NullMarked;
