/**
 * What Cassandra does to a value, done on the client, because the server never sees the values of
 * an encrypted column.
 *
 * <p>Everything here is a pure, thread-safe function over the driver's types and the bytes of
 * native protocol 4 and later. No function moves the position of a buffer that it is given.
 */
@NullMarked
package io.blindsum.internal.value;

import org.jspecify.annotations.NullMarked;
