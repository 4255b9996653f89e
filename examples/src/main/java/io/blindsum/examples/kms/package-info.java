/** A keyring that a cloud key management service protects. */
@NullMarked
package io.blindsum.examples.kms;

import org.jspecify.annotations.NullMarked;
