/** The front on the engine: runs a logged-in client's statements. */
@NullMarked
package io.blindsum.proxy.internal.statement;

import org.jspecify.annotations.NullMarked;
