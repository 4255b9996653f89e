/** A public table in memory, every value a 64-bit code, and the metadata that analysts get. */
@NullMarked
package io.blindsum.privatequery.internal.table;

import org.jspecify.annotations.NullMarked;
