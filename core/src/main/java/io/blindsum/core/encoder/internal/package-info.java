/** What the built-in encoders share. Each has a package of its own below this one. */
@NullMarked
package io.blindsum.core.encoder.internal;

import org.jspecify.annotations.NullMarked;
