package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import org.jspecify.annotations.Nullable;

/** A table or view as a statement names it, with no keyspace if the statement gives none. */
public record TableName(Span span, @Nullable CqlIdentifier keyspace, CqlIdentifier name) {}
