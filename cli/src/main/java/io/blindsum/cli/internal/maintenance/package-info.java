/** The commands that work through whole tables: verify, reencrypt, migrate and keys retire. */
@NullMarked
package io.blindsum.cli.internal.maintenance;

import org.jspecify.annotations.NullMarked;
