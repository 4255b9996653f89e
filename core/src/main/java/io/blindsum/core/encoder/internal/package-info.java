/** Blindsum's own encoders, each with the provider through which a policy names it. */
@NullMarked
package io.blindsum.core.encoder.internal;

import org.jspecify.annotations.NullMarked;
