/** A key wrapper of your own, which a policy selects by its URI. */
@NullMarked
package io.blindsum.examples.wrapper;

import org.jspecify.annotations.NullMarked;
