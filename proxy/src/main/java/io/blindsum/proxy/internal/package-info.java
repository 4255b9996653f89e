/** The {@code blindsum proxy} command. */
@NullMarked
package io.blindsum.proxy.internal;

import org.jspecify.annotations.NullMarked;
