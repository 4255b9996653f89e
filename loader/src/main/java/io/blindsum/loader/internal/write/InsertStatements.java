package io.blindsum.loader.internal.write;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import io.blindsum.loader.internal.table.LoadColumn;
import io.blindsum.loader.internal.table.TablePlan;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The statements of a load, and the replicas that they go to. */
public final class InsertStatements {
  private static final Object ANYWHERE = new Object();

  /** A batch's time-out also covers its wait to be encrypted, behind all the others in flight. */
  private static final Duration SLOW_TIMEOUT = Duration.ofSeconds(60);

  private final CqlSession session;
  private final TablePlan plan;
  private final CqlIdentifier keyspace;
  private final PreparedStatement insert;
  private final DriverExecutionProfile profile;
  private final @Nullable TokenMap tokens;

  public InsertStatements(CqlSession session, TablePlan plan) {
    this.session = session;
    this.plan = plan;
    keyspace = plan.options().keyspace();
    insert = session.prepare(plan.insertCql());
    profile = profileFor(plan, session.getContext().getConfig().getDefaultProfile());
    boolean plainPartition =
        plan.columns().stream().limit(plan.key().partitionSize()).allMatch(c -> c.policy() == null);
    boolean routable = plainPartition && session.getMetadata().getNodes().size() > 1;
    tokens = routable ? session.getMetadata().getTokenMap().orElse(null) : null;
  }

  private static DriverExecutionProfile profileFor(TablePlan plan, DriverExecutionProfile usual) {
    Duration timeout = usual.getDuration(DefaultDriverOption.REQUEST_TIMEOUT);
    boolean extend =
        plan.columns().stream().anyMatch(LoadColumn::sealsSlowly)
            && !timeout.isZero()
            && timeout.compareTo(SLOW_TIMEOUT) < 0;
    return usual
        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, extend ? SLOW_TIMEOUT : timeout)
        // The server warns of every batch that spans partitions, though these stay on one replica
        // set.
        .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false);
  }

  /** An object that is equal for rows with the same replicas. */
  public Object replicasOf(EncodedRow row) {
    if (tokens == null) {
      return ANYWHERE;
    }
    ByteBuffer[] partition = Arrays.copyOf(row.values, plan.key().partitionSize());
    return tokens.getReplicas(keyspace, tokens.newToken(partition));
  }

  public CompletionStage<?> send(RowBatch batch) {
    Statement<?> statement;
    if (batch.rows.size() == 1) {
      statement = bind(insert, batch.rows.get(0));
    } else {
      BatchStatementBuilder builder = BatchStatement.builder(BatchType.UNLOGGED);
      for (EncodedRow row : batch.rows) {
        builder.addStatement(bind(insert, row));
      }
      statement = builder.build();
    }
    return session.executeAsync(
        statement
            .setQueryTimestamp(batch.timestamp)
            .setIdempotent(true)
            .setExecutionProfile(profile));
  }

  public boolean isStored(EncodedRow row) {
    BoundStatement count = bind(session.prepare(plan.countCql()), row);
    return requireNonNull(session.execute(count).one()).getLong(0) > 0;
  }

  private static BoundStatement bind(PreparedStatement statement, EncodedRow row) {
    BoundStatementBuilder builder = statement.boundStatementBuilder();
    int count = statement.getVariableDefinitions().size();
    for (int i = 0; i < count; i++) {
      if (row.values[i] != null || row.overwrites) {
        builder = builder.setBytesUnsafe(i, row.values[i]);
      }
    }
    return builder.build();
  }
}
