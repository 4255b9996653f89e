/** The suite {@code targets}: the ratios that Blindsum aims at. */
@NullMarked
package io.blindsum.bench.targets;

import org.jspecify.annotations.NullMarked;
