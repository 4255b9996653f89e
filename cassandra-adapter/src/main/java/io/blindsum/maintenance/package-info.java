/** Work on whole tables. Start at {@link io.blindsum.maintenance.Maintenance}. */
@NullMarked
package io.blindsum.maintenance;

import org.jspecify.annotations.NullMarked;
