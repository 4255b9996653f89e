package io.blindsum.internal.session;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.blindsum.internal.driver.DriverStatements;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of the application's that needs more than passing on.
 *
 * @param batch the source, if that is a batch
 * @param parts the statement itself, or those statements of a batch that are rewritten, in order
 */
public record Job(Statement<?> source, @Nullable BatchStatement batch, List<Part> parts) {
  /** A batch of this many statements takes about a millisecond under the fastest scheme. */
  private static final int SLOW_BATCH = 256;

  /**
   * Encrypts the values and makes the statement to send.
   *
   * @param expected the cells for the guards of all parts, in order
   */
  @SuppressWarnings("ReferenceEquality") // a part holds the very statement that the batch does
  Statement<?> encrypt(
      long timestamp, List<@Nullable ByteBuffer> expected, Cells cells, DriverContext context) {
    if (batch == null) {
      return parts.get(0).encrypt(timestamp, expected, cells, context);
    }
    List<BatchableStatement<?>> statements = new ArrayList<>(batch.size());
    boolean keepRouting = true;
    int next = 0;
    int firstGuard = 0;
    for (BatchableStatement<?> statement : batch) {
      if (next < parts.size() && parts.get(next).source() == statement) {
        Part part = parts.get(next++);
        int endGuard = firstGuard + part.plan().guards().size();
        statements.add(
            part.encrypt(timestamp, expected.subList(firstGuard, endGuard), cells, context));
        firstGuard = endGuard;
        keepRouting &= !part.hasEncryptedPartitionKey();
      } else {
        statements.add(statement);
      }
    }
    return new DriverStatements(
            batch,
            timestamp,
            batch.getPageSize(),
            keepRouting ? batch.getRoutingKey() : null,
            keepRouting ? batch.getRoutingToken() : null)
        .batch(batch.getBatchType(), statements);
  }

  boolean isSlow(Cells cells) {
    for (Part part : parts) {
      if (part.isSlow(cells)) {
        return true;
      }
    }
    return parts.size() > SLOW_BATCH || hasMirror();
  }

  boolean hasMirror() {
    for (Part part : parts) {
      if (part.plan().mirror().isPresent()) {
        return true;
      }
    }
    return false;
  }

  boolean hasGuards() {
    for (Part part : parts) {
      if (!part.plan().guards().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  boolean isBatch() {
    return batch != null || parts.get(0).plan().batch();
  }

  /** A batch has rows only if it is conditional, and then all its statements are on one table. */
  RowDecoder decoder(ColumnDefinitions stored) {
    return parts.get(0).decoder(stored);
  }
}
