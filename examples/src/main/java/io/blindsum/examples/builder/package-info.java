/** The driver's query builder on encrypted columns. */
@NullMarked
package io.blindsum.examples.builder;

import org.jspecify.annotations.NullMarked;
