/** Compares a client with the tables on the server, and writes their records. All of it blocks. */
@NullMarked
package io.blindsum.internal.check;

import org.jspecify.annotations.NullMarked;
