/** Reads, writes and copies stored rows with their write times and expiry. All of it blocks. */
@NullMarked
package io.blindsum.internal.rows;

import org.jspecify.annotations.NullMarked;
