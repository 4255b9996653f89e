/** The {@code blindsum keys} commands. */
@NullMarked
package io.blindsum.cli.keys;

import org.jspecify.annotations.NullMarked;
