/** Applications for {@code spark-submit}. */
@NullMarked
package io.blindsum.spark.jobs;

import org.jspecify.annotations.NullMarked;
