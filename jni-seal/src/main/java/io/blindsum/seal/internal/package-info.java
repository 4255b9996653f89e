/** The JNI layer over Microsoft SEAL. Nothing here is promised to stay as it is. */
@NullMarked
package io.blindsum.seal.internal;

import org.jspecify.annotations.NullMarked;
