/** What the two routes have in common. */
@NullMarked
package io.blindsum.privatequery.internal.plan;

import org.jspecify.annotations.NullMarked;
