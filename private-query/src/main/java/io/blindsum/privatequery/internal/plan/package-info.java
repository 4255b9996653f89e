/**
 * The two routes, contraction and the published protocol, and the choice between them. Start at
 * {@link io.blindsum.privatequery.internal.plan.RoutePlanner}.
 */
@NullMarked
package io.blindsum.privatequery.internal.plan;

import org.jspecify.annotations.NullMarked;
