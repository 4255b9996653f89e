package io.blindsum.internal.backend;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cassandra, as the engine, the checks and maintenance see it. Implementations are thread-safe. */
public interface Backend {
  /** The attributes of a statement that sets none. */
  Attributes newAttributes();

  CompletableFuture<PreparedQuery> prepare(String text, Attributes attributes);

  /**
   * Fetches one page, and calls back with it or with the failure. A future would cost every
   * statement one more stage.
   *
   * @return what abandons the request if it is cancelled
   */
  Future<?> execute(Query query, BiConsumer<@Nullable Page, @Nullable Throwable> answered);

  /** The schema as it is known now. It is the same object for as long as nothing changes. */
  Schema schema();

  /** Reads the schema anew. It blocks. */
  Schema refreshSchema();

  CompletableFuture<?> refreshSchemaAsync();

  /** Whether {@link #schema} lacks a keyspace, which may also be because it does not exist. */
  boolean hides(CqlIdentifier keyspace);

  /** Reads a table of a hidden keyspace, for {@link Schema#plainTable}. It blocks. */
  void readIfHidden(QualifiedName table);

  /** The columns of a table that have a mask, which {@link #schema} does not say. It blocks. */
  Set<CqlIdentifier> maskedColumns(QualifiedName table);

  /**
   * Runs a statement that changes the schema, and blocks until all nodes that are up know it.
   *
   * @throws TablePropertiesException if a guardrail refuses or ignores one of its properties
   */
  void alterSchema(String cql);

  /** Whether all nodes that are up have the same schema. It blocks. */
  boolean isSchemaAgreed();

  /**
   * Each range's replicas by its last token, or empty unless the ring is known and is Murmur3's.
   */
  Optional<NavigableMap<Long, Set<?>>> ring(CqlIdentifier keyspace);

  /** The version of the native protocol. */
  int protocolVersion();

  /** A backend in protocol v5, which copying a row needs. Do not cancel or complete the future. */
  default CompletableFuture<Backend> version5() {
    return protocolVersion() >= ProtocolConstants.Version.V5
        ? completedFuture(this)
        : failedFuture(
            new BlindsumException(
                "A conditional write to a table that is being migrated must copy its row, which needs version 5 of the native protocol. Drop the condition, or let the driver choose the version"));
  }

  /** Fetches one page. Cancelling the future abandons the request. */
  default CompletableFuture<Page> execute(Query query) {
    StepFuture<Page> page = new StepFuture<>();
    page.during(execute(query, page.continuation(page::complete, null)));
    return page;
  }

  /** Fetches one page, and blocks. */
  default Page run(Query query) {
    return StepFuture.await(execute(query));
  }

  /** The rows of a statement with no values. The stream blocks for each page as it needs it. */
  default Stream<ByteRow> rows(String text, Supplier<Attributes> attributes) {
    Function<@Nullable ByteBuffer, Page> fetch =
        state -> {
          Query query = new Query.TextQuery(text, new ByteRow(), attributes.get());
          query.attributes().pagingState = state;
          return run(query);
        };
    return Stream.iterate(
            fetch.apply(null),
            Objects::nonNull,
            page -> page.pagingState() == null ? null : fetch.apply(page.pagingState()))
        .flatMap(page -> page.rows().stream());
  }

  /** The first row of a statement that has one. It blocks. */
  default ByteRow row(String text) {
    return rows(text, this::newAttributes).findFirst().orElseThrow();
  }
}
