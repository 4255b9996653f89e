/** Checks the driver on the class path. It uses nothing that an old driver lacks. */
@NullMarked
package io.blindsum.internal.driver.version;

import org.jspecify.annotations.NullMarked;
