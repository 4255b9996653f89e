/** The commands {@code serve} and {@code ask}. Only they need the optional module {@code cli}. */
@NullMarked
package io.blindsum.privatequery.internal.cli;

import org.jspecify.annotations.NullMarked;
