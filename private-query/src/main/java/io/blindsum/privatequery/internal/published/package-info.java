/**
 * The protocol of the HADES paper, in three stages on chunks of 16,384 rows: element-wise mappings
 * give indicators, a boolean circuit joins them, and a hybrid reduction sums their products with
 * the octal digits of the measures.
 */
@NullMarked
package io.blindsum.privatequery.internal.published;

import org.jspecify.annotations.NullMarked;
