/** The command that builds the cache file. */
@NullMarked
package io.blindsum.cli.cache;

import org.jspecify.annotations.NullMarked;
