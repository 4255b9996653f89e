/** The table that a load fills: its columns, key and policy. Not API. */
@NullMarked
package io.blindsum.loader.internal.table;

import org.jspecify.annotations.NullMarked;
