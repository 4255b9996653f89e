/** The command that builds the cache file. */
@NullMarked
package io.blindsum.cli.internal.cache;

import org.jspecify.annotations.NullMarked;
