/**
 * Jobs over whole tables: verifying cells, re-encrypting them, finding out whether a key version is
 * in use, and moving a table's rows to an encrypted one. Each starts from a {@link
 * io.blindsum.internal.maintenance.MaintenanceContext}.
 */
@NullMarked
package io.blindsum.internal.maintenance;

import org.jspecify.annotations.NullMarked;
