/** The keyring, its file, and the ways to protect that file. */
@NullMarked
package io.blindsum.core.keys;

import org.jspecify.annotations.NullMarked;
