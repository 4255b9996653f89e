/** What the analyst and the provider must both decide alike: a query's route and plan. */
@NullMarked
package io.blindsum.privatequery.internal.party;

import org.jspecify.annotations.NullMarked;
