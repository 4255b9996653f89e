/** Blindsum's cryptography. Nothing below this package knows of CQL or the driver. */
@NullMarked
package io.blindsum.core;

import org.jspecify.annotations.NullMarked;
