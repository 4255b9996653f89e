/** The experiments of the papers on Rache, ASEnc and FSEnc. */
@NullMarked
package io.blindsum.bench.internal.papers;

import org.jspecify.annotations.NullMarked;
