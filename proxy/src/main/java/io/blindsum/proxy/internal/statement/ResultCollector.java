package io.blindsum.proxy.internal.statement;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.engine.Cursor;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.WireTypes;
import io.blindsum.proxy.internal.statement.ClientRequest.EngineAnswer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a request on the engine and makes its reply. The engine limits its pages by bytes, but many
 * clients read only the first, so several may go into one reply. One step runs at a time.
 */
final class ResultCollector {
  /** About what a value takes on the heap beside its bytes. */
  private static final int VALUE_OVERHEAD = 80;

  private final ClientSession session;
  private final StepFuture<ClientReply> reply;
  private final ClientRequest request;
  private final boolean skipMetadata;
  private final Queue<List<ByteBuffer>> rows = new ArrayDeque<>(1);
  private List<String> warnings = List.of();
  private @Nullable List<ResultColumn> columns;
  private long bytes;
  private long heldBytes;

  ResultCollector(
      ClientSession session,
      StepFuture<ClientReply> reply,
      ClientRequest request,
      boolean skipMetadata) {
    this.session = session;
    this.reply = reply;
    this.request = request;
    this.skipMetadata = skipMetadata;
  }

  void start() {
    ByteBuffer state = request.options().pagingState();
    if (state != null && CursorCache.isTagged(state)) {
      Cursor waiting = session.logins.cursors.take(statement(), state);
      fetch(
          waiting != null ? waiting : session.login.engine,
          CursorCache.untagged(state),
          request.options().pageSize());
    } else {
      reply.after(session.login.engine.execute(request), this::take);
    }
  }

  private void fetch(Cursor cursor, ByteBuffer state, int pageSize) {
    reply.after(
        cursor.execute(
            ClientRequest.of(statement().with(request.options().forPage(state, pageSize)))),
        this::take);
  }

  private ClientInvocation statement() {
    return (ClientInvocation) request.statements().get(0);
  }

  private void take(EngineAnswer answer) {
    Page page = answer.page();
    ClientReply sent = ClientReply.of(answer.frame());
    if (page == null) {
      if (sent.message() instanceof Rows stored) {
        requireAnnounced(stored.getMetadata().columnSpecs);
      }
      reply.complete(shown(sent));
    } else if (page.columns().isEmpty()) {
      reply.complete(
          shown(
              new ClientReply(sent.message(), sent.tracingId(), page.warnings(), sent.payload())));
    } else {
      add(page);
      ByteBuffer state = page.pagingState();
      Cursor cursor = requireNonNull(answer.cursor());
      if (state != null && fetchesMore(state, cursor)) {
        return;
      } else if (state != null && isPager(cursor)) {
        state = session.logins.cursors.put(statement(), state, cursor);
      }
      reply.complete(
          new ClientReply(
              new DefaultRows(metadataOf(page.columns(), state), rows),
              sent.tracingId(),
              warnings,
              sent.payload()));
    }
  }

  private ClientReply shown(ClientReply sent) {
    return sent.message() instanceof SchemaChange change
        ? sent.with(session.login.shown.show(change))
        : sent;
  }

  private void add(Page page) {
    if (columns != null && !columns.equals(page.columns())) {
      throw new Refusal("The table changed while it was being read. Run the statement again");
    }
    columns = page.columns();
    for (ByteRow row : page.rows()) {
      rows.add(row.asList());
      bytes += PageSizer.bytesIn(row) + (long) VALUE_OVERHEAD * row.size();
    }
    if (!page.warnings().isEmpty()) {
      warnings = Stream.concat(warnings.stream(), page.warnings().stream()).distinct().toList();
    }
  }

  private boolean isPager(Cursor cursor) {
    return !cursor.equals(session.login.engine);
  }

  /** Asks for the next page, unless the client must. */
  private boolean fetchesMore(ByteBuffer state, Cursor cursor) {
    MemoryLimits limits = session.logins.limits;
    int wanted = request.options().pageSize();
    if (wanted != RequestOptions.UNPAGED) {
      // A pager's pages are full. To ask it for the missing rows would show the server how many
      // matched.
      if (isPager(cursor) || rows.size() >= wanted || bytes >= limits.page() || !tryToHold()) {
        return false;
      }
      wanted -= rows.size();
    } else if (bytes > limits.result()) {
      throw new Refusal("The result is too large for the proxy. Ask for it in pages");
    } else if (!tryToHold()) {
      throw new RequestThrottlingException(
          "The proxy is collecting too many results. Ask again, or in pages");
    }
    fetch(cursor, state, wanted);
    return true;
  }

  /**
   * Counts the rows so far against the memory that all requests share, until this one has ended.
   */
  private boolean tryToHold() {
    ByteBudget budget = session.logins.collectedBytes;
    long more = bytes - heldBytes;
    if (!budget.tryTake(more, budget.limit)) {
      return false;
    }
    heldBytes = bytes;
    var unused = reply.whenComplete((result, failure) -> budget.giveBack(more));
    return true;
  }

  private RowsMetadata metadataOf(List<ResultColumn> shown, @Nullable ByteBuffer state) {
    ClientPrepared prepared = statement().statement();
    List<ColumnSpec> specs =
        prepared != null ? prepared.specs.get(shown) : WireTypes.specsOf(shown);
    requireAnnounced(specs);
    return new RowsMetadata(specs, state, null, null);
  }

  private void requireAnnounced(List<ColumnSpec> specs) {
    if (skipMetadata) {
      requireNonNull(statement().statement()).requireAnnounced(specs);
    }
  }
}
