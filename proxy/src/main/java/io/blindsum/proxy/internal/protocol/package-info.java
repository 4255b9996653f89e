/** The native protocol's frames, types and errors, as a server writes them. */
@NullMarked
package io.blindsum.proxy.internal.protocol;

import org.jspecify.annotations.NullMarked;
