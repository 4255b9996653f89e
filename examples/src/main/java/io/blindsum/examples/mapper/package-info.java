/** The driver's object mapper on encrypted columns. */
@NullMarked
package io.blindsum.examples.mapper;

import org.jspecify.annotations.NullMarked;
