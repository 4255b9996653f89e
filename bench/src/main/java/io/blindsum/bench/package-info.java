/** The {@code bench} command, and what its suites measure with. */
@NullMarked
package io.blindsum.bench;

import org.jspecify.annotations.NullMarked;
