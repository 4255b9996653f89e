/** Loads CSV and JSON Lines files into tables, and writes rows back out. */
@NullMarked
package io.blindsum.loader;

import org.jspecify.annotations.NullMarked;
