/** The one place that uses the driver's internal classes. */
@NullMarked
package io.blindsum.internal.driver;

import org.jspecify.annotations.NullMarked;
