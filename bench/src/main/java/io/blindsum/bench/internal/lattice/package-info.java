/** The suite {@code lattice}: CKKS and BGV against SEAL's own encryption. */
@NullMarked
package io.blindsum.bench.internal.lattice;

import org.jspecify.annotations.NullMarked;
