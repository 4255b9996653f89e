/** The two parties of the protocol, whatever carries their messages. */
@NullMarked
package io.blindsum.privatequery.internal.party;

import org.jspecify.annotations.NullMarked;
