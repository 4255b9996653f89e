/** Pure functions from a statement's text, the policy and the schema to what must be sent. */
@NullMarked
package io.blindsum.internal.plan;

import org.jspecify.annotations.NullMarked;
