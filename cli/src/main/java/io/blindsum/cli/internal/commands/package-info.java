/** The commands that have no package of their own, and the shell. */
@NullMarked
package io.blindsum.cli.internal.commands;

import org.jspecify.annotations.NullMarked;
