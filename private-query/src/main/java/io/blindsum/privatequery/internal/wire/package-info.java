/** The byte layout of messages, and the calls that carry them. */
@NullMarked
package io.blindsum.privatequery.internal.wire;

import org.jspecify.annotations.NullMarked;
