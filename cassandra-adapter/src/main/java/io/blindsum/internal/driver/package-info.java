/** The backend that runs on the Java driver. */
@NullMarked
package io.blindsum.internal.driver;

import org.jspecify.annotations.NullMarked;
