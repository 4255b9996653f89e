package io.blindsum.internal.backend;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.config.OptionsMap;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A backend with no server. The test takes each query that was sent, and answers it. */
public final class FakeBackend implements Backend {
  /** A query that waits for its answer. */
  public record Sent(Query query, CompletableFuture<Page> answer) {
    public String text() {
      return query instanceof Query.BoundQuery bound
          ? bound.prepared().text()
          : ((Query.TextQuery) query).text();
    }

    public ByteRow values() {
      return query instanceof Query.BoundQuery bound
          ? bound.values()
          : ((Query.TextQuery) query).values();
    }

    public Attributes attributes() {
      return query.attributes();
    }

    /** Answers with the last page. */
    public void reply(List<ResultColumn> columns, ByteRow... rows) {
      answer.complete(page(columns, null, rows));
    }

    /** Answers as for a write. */
    public void acknowledge() {
      reply(List.of());
    }
  }

  private record Described(String text, List<ResultColumn> resultColumns) implements PreparedQuery {
    @Override
    public List<ResultColumn> variables() {
      return List.of();
    }

    @Override
    public List<Integer> partitionKeyIndices() {
      return List.of();
    }
  }

  private static final DriverExecutionProfile PROFILE =
      DriverConfigLoader.fromMap(OptionsMap.driverDefaults())
          .getInitialConfig()
          .getDefaultProfile();

  public final AtomicInteger refreshes = new AtomicInteger();
  public volatile Schema schema;

  /** What a refresh finds, if that is not {@link #schema}. */
  public volatile Schema serverSchema;

  /** The result columns of every text that is prepared. */
  public volatile List<ResultColumn> preparedColumns = List.of();

  /** Answers a query at once, or leaves it to the test by returning null. */
  public volatile Function<Sent, Page> responder = sent -> null;

  /** Runs before the sample of a table's cells is answered. */
  public volatile Runnable beforeSample = () -> {};

  private final BlockingQueue<Sent> waiting = new LinkedBlockingQueue<>();

  public FakeBackend(Schema schema) {
    this.schema = schema;
  }

  /** Columns of a table in {@code shop}, each as "name type". */
  public static List<ResultColumn> columns(String table, String... columns) {
    return Stream.of(columns)
        .map(column -> column.split(" ", -1))
        .map(
            words ->
                new ResultColumn(
                    FakeSchema.SHOP,
                    CqlNames.parse(table),
                    CqlNames.parse(words[0]),
                    CqlTypes.parse(words[1])))
        .toList();
  }

  public static Page page(List<ResultColumn> columns, ByteBuffer pagingState, ByteRow... rows) {
    return new Page(columns, List.of(rows), pagingState, List.of(), "details");
  }

  /** The oldest query that the test has not seen. It waits for one to be sent. */
  public Sent next() throws InterruptedException {
    return requireNonNull(waiting.poll(1, TimeUnit.MINUTES), "Nothing was sent");
  }

  /** The queries that the test has not seen. */
  public Collection<Sent> unseen() {
    return waiting;
  }

  @Override
  public Future<?> execute(Query query, BiConsumer<Page, Throwable> answered) {
    CompletableFuture<Page> answer = answer(query);
    var unused = answer.whenComplete(answered);
    return answer;
  }

  private CompletableFuture<Page> answer(Query query) {
    Sent sent = new Sent(query, new CompletableFuture<>());
    try {
      // The sample of a table's cells finds none.
      if (query.attributes().pageSize == 8
          && Duration.ofSeconds(15).equals(query.attributes().timeout)) {
        beforeSample.run();
        return completedFuture(page(List.of(), null));
      }
      Page page = responder.apply(sent);
      if (page != null) {
        return completedFuture(page);
      }
    } catch (DriverException e) {
      return failedFuture(e);
    }
    waiting.add(sent);
    return sent.answer();
  }

  @Override
  public CompletableFuture<PreparedQuery> prepare(String text, Attributes attributes) {
    return completedFuture(new Described(text, preparedColumns));
  }

  @Override
  public Attributes newAttributes() {
    return new Attributes(PROFILE);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Schema refreshSchema() {
    refreshes.incrementAndGet();
    schema = Objects.requireNonNullElse(serverSchema, schema);
    return schema;
  }

  @Override
  public CompletableFuture<?> refreshSchemaAsync() {
    return completedFuture(refreshSchema());
  }

  @Override
  public boolean hides(CqlIdentifier keyspace) {
    return false;
  }

  @Override
  public void readIfHidden(QualifiedName table) {}

  @Override
  public Set<CqlIdentifier> maskedColumns(QualifiedName table) {
    return Set.of();
  }

  @Override
  public void alterSchema(String cql) {
    run(new Query.TextQuery(cql, new ByteRow(), newAttributes()));
  }

  @Override
  public boolean isSchemaAgreed() {
    return true;
  }

  @Override
  public Optional<NavigableMap<Long, Set<?>>> ring(CqlIdentifier keyspace) {
    return Optional.of(new TreeMap<>(Map.of(0L, Set.of("node"))));
  }

  @Override
  public int protocolVersion() {
    return 5;
  }
}
