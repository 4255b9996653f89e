/**
 * Evaluates selectors on the client, with Cassandra's functions and its rules for choosing among
 * them.
 */
@NullMarked
package io.blindsum.internal.expression;

import org.jspecify.annotations.NullMarked;
