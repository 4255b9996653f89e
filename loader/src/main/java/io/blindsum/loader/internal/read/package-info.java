/** From bytes to records: compression, encoding, separator and header. Not API. */
@NullMarked
package io.blindsum.loader.internal.read;

import org.jspecify.annotations.NullMarked;
