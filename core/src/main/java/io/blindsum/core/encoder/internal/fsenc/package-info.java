/** FSEnc: cached digits, moved into place by constant multiplication. */
@NullMarked
package io.blindsum.core.encoder.internal.fsenc;

import org.jspecify.annotations.NullMarked;
