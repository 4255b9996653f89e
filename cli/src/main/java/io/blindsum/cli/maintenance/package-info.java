/** The commands that work through whole tables: verify, reencrypt, migrate and keys retire. */
@NullMarked
package io.blindsum.cli.maintenance;

import org.jspecify.annotations.NullMarked;
