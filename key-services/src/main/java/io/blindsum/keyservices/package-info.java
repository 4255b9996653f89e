/** Seals keyrings under a key in AWS KMS or Vault. A policy's {@code key-wrapper} selects one. */
@NullMarked
package io.blindsum.keyservices;

import org.jspecify.annotations.NullMarked;
