/** What the encrypting session costs beside the plain one. */
@NullMarked
package io.blindsum.bench.internal.session;

import org.jspecify.annotations.NullMarked;
