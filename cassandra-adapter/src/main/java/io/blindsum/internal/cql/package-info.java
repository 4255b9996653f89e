/** CQL text to a syntax tree. Knows nothing of the policy or the schema. */
@NullMarked
package io.blindsum.internal.cql;

import org.jspecify.annotations.NullMarked;
