/** The suites that time schemes and encoders, against their papers and their peers. */
@NullMarked
package io.blindsum.bench.internal.ciphers;

import org.jspecify.annotations.NullMarked;
