/** What the suites share and users need not see. */
@NullMarked
package io.blindsum.bench.internal;

import org.jspecify.annotations.NullMarked;
