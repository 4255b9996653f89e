/** The record that a table keeps of how it is encrypted, and its place in the table's comment. */
@NullMarked
package io.blindsum.internal.record;

import org.jspecify.annotations.NullMarked;
