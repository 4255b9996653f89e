/**
 * Aggregates over encrypted columns.
 *
 * <p>{@link io.blindsum.internal.aggregate.AggregatePlanner} takes a SELECT apart into aggregates
 * that can be merged and expressions over them. At execution a {@code Scan} cuts the rows into
 * splits, a {@code SplitReader} has each folded by the server or folds it on the client, and a
 * {@code Pager} joins the groups and evaluates the expressions.
 */
@NullMarked
package io.blindsum.internal.aggregate;

import org.jspecify.annotations.NullMarked;
