package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * A row of a {@link ColumnGroup}.
 *
 * @param fields the columns that are not null
 * @param readAt the server's time of the read, in seconds since the epoch
 */
public record StoredRow(
    List<ByteBuffer> key, Map<CqlIdentifier, StoredValue> fields, long readAt) {}
