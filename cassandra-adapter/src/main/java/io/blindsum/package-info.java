/** The encrypting session. Start at {@link io.blindsum.EncryptedSession}. */
@NullMarked
package io.blindsum;

import org.jspecify.annotations.NullMarked;
