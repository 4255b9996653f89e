/** Carries out plans: binds and encrypts values, sends statements and decrypts results. */
@NullMarked
package io.blindsum.internal.session;

import org.jspecify.annotations.NullMarked;
