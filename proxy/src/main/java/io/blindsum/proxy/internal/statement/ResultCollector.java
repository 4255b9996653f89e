package io.blindsum.proxy.internal.statement;

import static java.util.Objects.requireNonNull;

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
import io.blindsum.proxy.internal.protocol.Reply;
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
  private final StepFuture<Reply> reply;
  private final ClientRequest request;
  private final boolean skipMetadata;
  private final Queue<List<ByteBuffer>> rows = new ArrayDeque<>(1);
  private List<String> warnings = List.of();
  private @Nullable List<ResultColumn> columns;
  private long bytes;

  ResultCollector(
      ClientSession session, StepFuture<Reply> reply, ClientRequest request, boolean skipMetadata) {
    this.session = session;
    this.reply = reply;
    this.request = request;
    this.skipMetadata = skipMetadata;
  }

  void start() {
    Cursor waiting =
        request.options().pagingState() == null
            ? null
            : session.logins.cursors.take(session, statement());
    reply.after((waiting != null ? waiting : session.login.engine).execute(request), this::take);
  }

  private ClientInvocation statement() {
    return (ClientInvocation) request.statements().get(0);
  }

  private void take(EngineAnswer answer) {
    Page page = answer.page();
    Reply sent = Reply.of(answer.frame());
    if (page == null) {
      reply.complete(
          sent.message() instanceof Rows stored && mayOmit(stored.getMetadata().columnSpecs)
              ? sent.with(
                  new DefaultRows(
                      withoutSpecs(
                          stored.getMetadata().columnSpecs, stored.getMetadata().pagingState),
                      stored.getData()))
              : shown(sent));
    } else if (page.columns().isEmpty()) {
      reply.complete(
          shown(new Reply(sent.message(), sent.tracingId(), page.warnings(), sent.payload())));
    } else {
      add(page);
      if (page.pagingState() == null
          || !fetchesMore(page.pagingState(), requireNonNull(answer.cursor()))) {
        reply.complete(
            new Reply(
                new DefaultRows(metadataOf(page), rows),
                sent.tracingId(),
                warnings,
                sent.payload()));
      }
    }
  }

  private Reply shown(Reply sent) {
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

  /** Asks for the next page, unless the client must. */
  private boolean fetchesMore(ByteBuffer state, Cursor cursor) {
    RequestOptions options = request.options();
    MemoryLimits limits = session.logins.limits;
    boolean hasPager = !cursor.equals(session.login.engine);
    int wanted = options.pageSize();
    if (wanted == RequestOptions.UNPAGED) {
      if (bytes > limits.result()) {
        throw new Refusal("The result is too large for the proxy. Ask for it in pages");
      }
    } else if (hasPager) {
      // Its pages are full. To ask it for just the missing rows would show the server how many
      // matched.
      session.logins.cursors.put(session, statement().with(options.forPage(state, wanted)), cursor);
      return false;
    } else if (rows.size() >= wanted || bytes >= limits.page()) {
      return false;
    } else {
      wanted -= rows.size();
    }
    reply.after(
        cursor.execute(ClientRequest.of(statement().with(options.forPage(state, wanted)))),
        this::take);
    return true;
  }

  private RowsMetadata metadataOf(Page last) {
    ClientPrepared prepared = statement().statement();
    List<ColumnSpec> specs =
        prepared != null ? prepared.specs.get(last.columns()) : WireTypes.specsOf(last.columns());
    return mayOmit(specs)
        ? withoutSpecs(specs, last.pagingState())
        : new RowsMetadata(specs, last.pagingState(), null, null);
  }

  private boolean mayOmit(List<ColumnSpec> specs) {
    return skipMetadata && requireNonNull(statement().statement()).announced(specs);
  }

  private static RowsMetadata withoutSpecs(
      List<ColumnSpec> specs, @Nullable ByteBuffer pagingState) {
    return new RowsMetadata(specs.size(), pagingState, null, null);
  }
}
