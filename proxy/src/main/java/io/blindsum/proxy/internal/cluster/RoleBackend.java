package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.Rows;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.proxy.internal.protocol.WireTypes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine's way to Cassandra for one role. A page's details are the node's {@link Frame}.
 * Thread-safe.
 */
public final class RoleBackend implements Backend {
  private final RoleSession role;

  /** For the schema and the ring. */
  private final DriverBackend driver;

  private @Nullable CompletableFuture<Backend> version5;

  public RoleBackend(RoleSession role) {
    this.role = role;
    this.driver = new DriverBackend(role.session);
  }

  @Override
  public Attributes newAttributes() {
    return role.newAttributes();
  }

  @Override
  public CompletableFuture<PreparedQuery> prepare(String text, Attributes attributes) {
    return role.prepare(text, attributes).thenApply(PreparedQuery.class::cast);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the callback gets every outcome
  public Future<?> execute(Query query, BiConsumer<@Nullable Page, @Nullable Throwable> answered) {
    CompletableFuture<Frame> exchange = role.send(query);
    exchange.whenComplete(
        (answer, failure) -> {
          Page page;
          try {
            page = failure == null ? pageOf(query, role.requireResult(answer)) : null;
          } catch (RuntimeException e) {
            answered.accept(null, e);
            return;
          }
          answered.accept(page, failure);
        });
    return exchange;
  }

  private Page pageOf(Query query, Frame answer) {
    if (!(answer.message instanceof Rows result)) {
      return new Page(List.of(), List.of(), null, answer.warnings, answer);
    }
    List<ColumnSpec> specs = result.getMetadata().columnSpecs;
    List<ByteRow> rows = new ArrayList<>(result.getData().size());
    for (List<ByteBuffer> row = result.getData().poll();
        row != null;
        row = result.getData().poll()) {
      rows.add(ByteRow.copyOf(row));
    }
    List<ResultColumn> columns =
        query instanceof Query.BoundQuery bound
            ? ((NodeStatement) bound.prepared()).columns.get(specs)
            : WireTypes.columnsOf(specs, role.context);
    return new Page(columns, rows, result.getMetadata().pagingState, answer.warnings, answer);
  }

  @Override
  public Schema schema() {
    return driver.schema();
  }

  @Override
  public Schema refreshSchema() {
    return driver.refreshSchema();
  }

  @Override
  public CompletableFuture<?> refreshSchemaAsync() {
    return driver.refreshSchemaAsync();
  }

  @Override
  public boolean hides(CqlIdentifier keyspace) {
    return driver.hides(keyspace);
  }

  @Override
  public void readIfHidden(QualifiedName table) {
    driver.readIfHidden(table);
  }

  @Override
  public Set<CqlIdentifier> maskedColumns(QualifiedName table) {
    return driver.maskedColumns(table);
  }

  @Override
  public void alterSchema(String cql) {
    driver.alterSchema(cql);
  }

  @Override
  public boolean isSchemaAgreed() {
    return driver.isSchemaAgreed();
  }

  @Override
  public Optional<NavigableMap<Long, Set<?>>> ring(CqlIdentifier keyspace) {
    return driver.ring(keyspace);
  }

  @Override
  public int protocolVersion() {
    return driver.protocolVersion();
  }

  /**
   * Only a dual-write needs it, so its session is opened at the first call, or again after a
   * failure.
   */
  @Override
  public synchronized CompletableFuture<Backend> version5() {
    if (version5 == null || version5.isCompletedExceptionally()) {
      version5 =
          CompletableFuture.supplyAsync(
              () -> new DriverBackend(role.openVersion5(), role.session),
              task -> new Thread(task, "blindsum-proxy-v5").start());
    }
    return version5;
  }
}
