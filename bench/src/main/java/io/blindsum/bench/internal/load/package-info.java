/** The speed of whole loads, against a plain table and against cqlsh. */
@NullMarked
package io.blindsum.bench.internal.load;

import org.jspecify.annotations.NullMarked;
