/** The {@code blindsum} command, and what its subcommands share. */
@NullMarked
package io.blindsum.cli;

import org.jspecify.annotations.NullMarked;
