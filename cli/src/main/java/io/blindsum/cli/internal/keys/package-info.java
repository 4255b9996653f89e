/** The {@code blindsum keys} commands. */
@NullMarked
package io.blindsum.cli.internal.keys;

import org.jspecify.annotations.NullMarked;
