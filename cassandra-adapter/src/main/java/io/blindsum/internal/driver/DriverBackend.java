package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.backend.Retries;
import io.blindsum.internal.backend.TablePropertiesException;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reaches Cassandra through a plain session, which it leaves open. Thread-safe. */
public final class DriverBackend implements Backend {
  private static final Duration SCHEMA_TIMEOUT = Duration.ofSeconds(60);

  private final CqlSession session;
  private final CqlSession schemaSource;
  private final DriverContext context;
  private final HiddenTables hidden;
  private volatile @Nullable DriverSchema schema;

  public DriverBackend(CqlSession session) {
    this(session, session);
  }

  /** A backend that takes the schema from another session, so that both see a change at once. */
  public DriverBackend(CqlSession session, CqlSession schemaSource) {
    this.schemaSource = schemaSource;
    this.session = session;
    this.context = session.getContext();
    this.hidden = new HiddenTables(session);
  }

  @Override
  public Attributes newAttributes() {
    return new Attributes(context.getConfig().getDefaultProfile());
  }

  /** The request holds no value, since the driver keeps it in a cache. */
  @Override
  public CompletableFuture<PreparedQuery> prepare(String text, Attributes attributes) {
    SimpleStatement request =
        SimpleStatement.newInstance(text)
            .setKeyspace(attributes.keyspace)
            .setCustomPayload(attributes.customPayload)
            .setExecutionProfile(attributes.profile);
    return session.prepareAsync(request).toCompletableFuture().thenApply(DriverPrepared::new);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the callback gets every outcome
  public Future<?> execute(Query query, BiConsumer<@Nullable Page, @Nullable Throwable> answered) {
    var response = session.executeAsync(DriverStatements.of(query, context)).toCompletableFuture();
    response.whenComplete(
        (result, error) -> answered.accept(error == null ? pageOf(query, result) : null, error));
    return response;
  }

  private static Page pageOf(Query query, AsyncResultSet result) {
    ExecutionInfo info = result.getExecutionInfo();
    ColumnDefinitions definitions = result.getColumnDefinitions();
    if (definitions.size() == 0) {
      return new Page(List.of(), List.of(), null, info.getWarnings(), info);
    }
    List<ByteRow> rows = new ArrayList<>(result.remaining());
    for (Row row : result.currentPage()) {
      rows.add(valuesOf(row));
    }
    List<ResultColumn> columns =
        query instanceof Query.BoundQuery bound
            ? ((DriverPrepared) bound.prepared()).columns.get(definitions)
            : DriverPrepared.columnsOf(definitions);
    return new Page(columns, rows, info.getPagingState(), info.getWarnings(), info);
  }

  static ByteRow valuesOf(Row row) {
    ByteRow values = new ByteRow(new ByteBuffer[row.size()]);
    for (int i = 0; i < values.size(); i++) {
      values.set(i, row.getBytesUnsafe(i));
    }
    return values;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // the driver replaces the map when the schema changes
  public DriverSchema schema() {
    Map<CqlIdentifier, KeyspaceMetadata> keyspaces = schemaSource.getMetadata().getKeyspaces();
    DriverSchema known = schema;
    if (known == null || known.keyspaces() != keyspaces) {
      known = new DriverSchema(keyspaces, hidden);
      schema = known;
    }
    return known;
  }

  @Override
  public Schema refreshSchema() {
    schemaSource.refreshSchema();
    return schema();
  }

  @Override
  public CompletableFuture<?> refreshSchemaAsync() {
    return schemaSource.refreshSchemaAsync().toCompletableFuture();
  }

  @Override
  public boolean hides(CqlIdentifier keyspace) {
    return schemaSource.getMetadata().getKeyspace(keyspace).isEmpty();
  }

  @Override
  public void readIfHidden(QualifiedName table) {
    if (hides(table.keyspace())) {
      hidden.read(table);
    }
  }

  @Override
  public Set<CqlIdentifier> maskedColumns(QualifiedName table) {
    return ColumnMasks.read(session, table);
  }

  @Override
  public void alterSchema(String cql) {
    ExecutionInfo info;
    try {
      info =
          session
              .execute(SimpleStatement.newInstance(cql).setTimeout(SCHEMA_TIMEOUT))
              .getExecutionInfo();
    } catch (InvalidQueryException e) {
      throw TablePropertiesException.in(e.getMessage()).orElseThrow(() -> e);
    }
    boolean alone = session.getMetadata().getNodes().size() == 1;
    if (!alone && !(awaitConnectedNodes() && Retries.awaitSchema(this::isSchemaAgreed))) {
      throw new BlindsumException(
          "The schema was changed, but not all nodes know it yet. Run the command again");
    }
    Optional<TablePropertiesException> ignored =
        TablePropertiesException.in(String.join("\n", info.getWarnings()));
    if (ignored.isPresent()) {
      throw ignored.get();
    }
  }

  /**
   * The driver's own check asks one node. If that has not heard of the change yet, it finds that
   * all agree on the old schema.
   */
  private boolean connectedNodesAgree() {
    SimpleStatement version =
        SimpleStatement.newInstance("SELECT schema_version FROM system.local");
    Set<UUID> versions = new HashSet<>();
    for (Node node : session.getMetadata().getNodes().values()) {
      if (node.getDistance() != NodeDistance.IGNORED && node.getOpenConnections() > 0) {
        try {
          session.execute(version.setNode(node)).forEach(row -> versions.add(row.getUuid(0)));
        } catch (DriverException goingDown) {
          return false;
        }
      }
    }
    return versions.size() <= 1;
  }

  @Override
  public boolean isSchemaAgreed() {
    return session.checkSchemaAgreement();
  }

  @Override
  public Optional<NavigableMap<Long, Set<?>>> ring(CqlIdentifier keyspace) {
    TokenMap tokens = session.getMetadata().getTokenMap().orElse(null);
    if (tokens == null || !tokens.getPartitionerName().endsWith("Murmur3Partitioner")) {
      return Optional.empty();
    }
    NavigableMap<Long, Set<?>> replicas = new TreeMap<>();
    tokens
        .getTokenRanges()
        .forEach(
            range ->
                replicas.put(
                    Long.parseLong(tokens.format(range.getEnd())),
                    tokens.getReplicas(keyspace, range)));
    return Optional.of(replicas);
  }

  @Override
  public int protocolVersion() {
    return context.getProtocolVersion().getCode();
  }

  /** Waits a while for the nodes that take requests to have one schema, and tells if they do. */
  public boolean awaitConnectedNodes() {
    return Retries.awaitSchema(this::connectedNodesAgree);
  }
}
