/** The commands that move files in and out of tables. */
@NullMarked
package io.blindsum.cli.internal.load;

import org.jspecify.annotations.NullMarked;
