package io.blindsum.proxy.internal.schema;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import io.blindsum.internal.plan.Refusal;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A statement about the cluster or its schema, whose answer the proxy edits. */
public interface SchemaQuery {
  /**
   * Empty for any other statement.
   *
   * @param firstWord the text's, in lower case
   * @param address where the client reaches the proxy
   * @throws Refusal if it computes from something that the proxy edits
   */
  static Optional<SchemaQuery> of(
      String text,
      String firstWord,
      @Nullable CqlIdentifier keyspace,
      ShownSchema schema,
      InetSocketAddress address) {
    return switch (firstWord) {
      case "select" -> SystemSelect.of(text, keyspace, schema, address);
      case "describe", "desc" -> Description.of(text, keyspace, schema);
      default -> Optional.empty();
    };
  }

  /** The text to send. It has the same markers. */
  String text();

  /** Puts a stored table's name where the markers' values have the application's. */
  default void toStored(List<@Nullable ByteBuffer> values) {}

  /** The columns that the client sees, of those that the text gives. */
  default List<ColumnSpec> columns(List<ColumnSpec> stored) {
    return stored;
  }

  /** The row that the client sees, or null if it sees none. The row may be changed. */
  @Nullable List<@Nullable ByteBuffer> row(
      List<ColumnSpec> columns, List<@Nullable ByteBuffer> stored);

  default Rows show(Rows stored) {
    List<ColumnSpec> columns = stored.getMetadata().columnSpecs;
    Queue<List<ByteBuffer>> shown = new ArrayDeque<>();
    for (List<ByteBuffer> each : stored.getData()) {
      List<@Nullable ByteBuffer> row = row(columns, new ArrayList<>(each));
      if (row != null) {
        shown.add(row);
      }
    }
    return new DefaultRows(
        new RowsMetadata(columns(columns), stored.getMetadata().pagingState, null, null), shown);
  }
}
