/**
 * Aggregates over a public table, under a filter that the table's owner cannot read. A {@link
 * io.blindsum.privatequery.Provider} serves {@link io.blindsum.privatequery.PublicTable}s, and an
 * {@link io.blindsum.privatequery.Analyst} asks in SQL.
 */
@NullMarked
package io.blindsum.privatequery;

import org.jspecify.annotations.NullMarked;
