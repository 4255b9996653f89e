/** The suite {@code targets}: the nine ratios that Blindsum aims at. */
@NullMarked
package io.blindsum.bench.targets;

import org.jspecify.annotations.NullMarked;
