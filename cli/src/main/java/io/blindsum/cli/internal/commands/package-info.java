/** The commands, their options and the shell. */
@NullMarked
package io.blindsum.cli.internal.commands;

import org.jspecify.annotations.NullMarked;
