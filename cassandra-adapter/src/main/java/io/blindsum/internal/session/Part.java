package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.internal.driver.DriverStatements;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A simple or bound statement that must be rewritten, with its plan and its values.
 *
 * @param prepared what to bind the values to, or null if the text is to be sent with them
 */
public record Part(
    Statement<?> source,
    Plan.Rewritten plan,
    Arguments arguments,
    @Nullable ProtectedPrepared prepared) {

  /** Encrypts the values and makes the statement to send. */
  BatchableStatement<?> encrypt(
      long timestamp, List<@Nullable ByteBuffer> expected, Cells cells, DriverContext context) {
    @Nullable ByteBuffer[] values = arguments.bind(plan.template(), expected);
    DriverStatements attributes = attributes(timestamp, cells, context);
    return prepared != null
        ? attributes.bound(prepared.sent(), values, context)
        : attributes.simple(plan.template().text(), values);
  }

  /** Whether encrypting may take milliseconds. */
  boolean isSlow(Cells cells) {
    List<ProtectedColumn> sealed = plan.template().sealed();
    for (int i = 0; i < sealed.size(); i++) {
      if (cells.cipher(sealed.get(i)).isSlow()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the statement's own routing key and token, made from plain values, are wrong. */
  boolean hasEncryptedPartitionKey() {
    List<ProtectedTable> tables = plan.tables();
    for (int i = 0; i < tables.size(); i++) {
      if (tables.get(i).hasEncryptedPartitionKey()) {
        return true;
      }
    }
    return false;
  }

  RowDecoder decoder(ColumnDefinitions stored) {
    return prepared != null ? prepared.decoder(plan, stored) : new RowDecoder(plan, stored);
  }

  private DriverStatements attributes(long timestamp, Cells cells, DriverContext context) {
    int pageSize = pageSize(context);
    if (!hasEncryptedPartitionKey()) {
      return new DriverStatements(
          source, timestamp, pageSize, source.getRoutingKey(), source.getRoutingToken());
    }
    // The driver derives the key of a bound statement from its cells, where it has all of them.
    boolean derived = prepared != null && !prepared.sent().getPartitionKeyIndices().isEmpty();
    ByteBuffer key =
        derived ? null : RoutingKeys.encrypt(source.getRoutingKey(), plan.tables().get(0), cells);
    return new DriverStatements(source, timestamp, pageSize, key, null);
  }

  private int pageSize(DriverContext context) {
    int most = plan.output().maxPageSize();
    if (most == Integer.MAX_VALUE) {
      return source.getPageSize();
    }
    int asked = DriverStatements.pageSize(source, context);
    return asked > 0 ? Math.min(asked, most) : most; // a profile can switch paging off
  }
}
