/** The key wrappers that need nothing but the JDK. */
@NullMarked
package io.blindsum.core.keys.internal;

import org.jspecify.annotations.NullMarked;
