/**
 * The analyst's SQL. No message from here quotes a WHERE clause, and none has a cause that does.
 */
@NullMarked
package io.blindsum.privatequery.internal.sql;

import org.jspecify.annotations.NullMarked;
