/** Runs statements, in bytes. Start at {@link io.blindsum.internal.engine.Engine}. */
@NullMarked
package io.blindsum.internal.engine;

import org.jspecify.annotations.NullMarked;
