/** What an additively homomorphic scheme implements to serve encoders and columns. */
@NullMarked
package io.blindsum.core.scheme;

import org.jspecify.annotations.NullMarked;
