/** The messages between an analyst and a provider, and their way across HTTP. */
@NullMarked
package io.blindsum.privatequery.internal.wire;

import org.jspecify.annotations.NullMarked;
