/** An encoder of one's own, found through ServiceLoader. */
@NullMarked
package io.blindsum.examples.encoder;

import org.jspecify.annotations.NullMarked;
