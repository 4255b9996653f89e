/** The suite {@code targets}: the ratios that Blindsum aims at. */
@NullMarked
package io.blindsum.bench.internal.targets;

import org.jspecify.annotations.NullMarked;
