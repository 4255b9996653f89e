package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;

/** A bind marker that the server never sees, as the server would have described it. */
public record Variable(ProtectedTable table, CqlIdentifier name, DataType type) {}
