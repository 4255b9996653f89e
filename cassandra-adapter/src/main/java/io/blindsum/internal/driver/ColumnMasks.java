package io.blindsum.internal.driver;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.internal.core.adminrequest.AdminRequestHandler;
import com.datastax.oss.driver.internal.core.adminrequest.AdminResult;
import com.datastax.oss.driver.internal.core.channel.DriverChannel;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the part of a table's definition that the driver's metadata leaves out. */
final class ColumnMasks {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int ONE_PAGE = -1;

  private ColumnMasks() {}

  /**
   * The masked columns, as the node knows them from which the driver reads its schema. Another node
   * may not have heard of a mask yet, and is asked only if that one does not answer.
   */
  static Set<CqlIdentifier> read(CqlSession session, QualifiedName table) {
    String text =
        "SELECT column_name FROM system_schema.column_masks WHERE keyspace_name = %s AND table_name = %s"
            .formatted(
                CqlNames.quote(table.keyspace().asInternal()),
                CqlNames.quote(table.table().asInternal()));
    Set<CqlIdentifier> masked = new HashSet<>();
    Consumer<@Nullable String> add =
        name -> masked.add(CqlIdentifier.fromInternal(requireNonNull(name)));
    AdminResult known = askControlNode(session, text);
    if (known != null) {
      known.forEach(row -> add.accept(row.getString("column_name")));
      return masked;
    }
    try {
      session
          .execute(
              SimpleStatement.newInstance(text)
                  .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE)
                  .setTimeout(TIMEOUT)
                  .setIdempotent(true))
          .forEach(row -> add.accept(row.getString(0)));
    } catch (InvalidQueryException beforeCassandra5) {
      // No column can have a mask.
    }
    return masked;
  }

  private static @Nullable AdminResult askControlNode(CqlSession session, String text) {
    DriverChannel channel =
        ((InternalDriverContext) session.getContext()).getControlConnection().channel();
    return channel == null
        ? null
        : StepFuture.await(
            AdminRequestHandler.query(channel, text, TIMEOUT, ONE_PAGE, session.getName())
                .start()
                .exceptionally(failure -> null));
  }
}
