/**
 * The encoders as their papers give them, for benchmarks and for tests that show their leaks.
 * <b>Never store their output.</b> No policy can select them.
 */
@NullMarked
package io.blindsum.core.encoder.insecure;

import org.jspecify.annotations.NullMarked;
