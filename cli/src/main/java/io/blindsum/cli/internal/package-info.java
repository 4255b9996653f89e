/** What all commands share: sessions, passphrases, logging and the terminal. */
@NullMarked
package io.blindsum.cli.internal;

import org.jspecify.annotations.NullMarked;
