/** The aggregate that executors run, and the decryption that follows it on the driver. */
@NullMarked
package io.blindsum.spark.internal;

import org.jspecify.annotations.NullMarked;
