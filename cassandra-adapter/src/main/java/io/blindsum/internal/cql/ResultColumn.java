package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;

/** A column of a result, or a variable of a prepared statement. */
public record ResultColumn(
    CqlIdentifier keyspace, CqlIdentifier table, CqlIdentifier name, DataType type) {}
