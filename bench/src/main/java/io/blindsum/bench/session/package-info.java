/** What the encrypting session costs beside the plain one. */
@NullMarked
package io.blindsum.bench.session;

import org.jspecify.annotations.NullMarked;
