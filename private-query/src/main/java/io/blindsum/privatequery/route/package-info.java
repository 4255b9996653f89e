/** The ways to answer a private query. */
@NullMarked
package io.blindsum.privatequery.route;

import org.jspecify.annotations.NullMarked;
