/** A query in two halves: its shape, which the provider sees, and its cuts, which it does not. */
@NullMarked
package io.blindsum.privatequery.internal.query;

import org.jspecify.annotations.NullMarked;
