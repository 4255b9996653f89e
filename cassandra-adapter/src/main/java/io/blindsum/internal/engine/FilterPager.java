package io.blindsum.internal.engine;

import static java.util.Objects.requireNonNull;

import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.ClientSelect;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fills the application's pages with the rows that pass a statement's filters. One step runs at a
 * time.
 */
final class FilterPager {
  /*
   * The server's pages owe nothing to the matches, so that it cannot tell which rows those are. It
   * sees only after which page the client stops or pauses. The application's page therefore ends
   * anywhere in one of the server's. The rest of that is kept for the next call. A saved state has
   * the server's page fetched again, and skips the rows up to the last one returned, by their order,
   * since rows may have come or gone meanwhile.
   */

  /** However small the application's pages are. */
  static final int LEAST_FETCHED_ROWS = 1000;

  private final Engine engine;
  private final List<PlannedStatement> statements;
  private final List<Integer> keyInputs;
  private final LastValue<List<ResultColumn>, BoundRows> bound;
  private final SelectClauses clauses;
  private final RowLimits limits;
  private final int pageSize;
  private final PageWarnings warnings = new PageWarnings();

  /** Whether the server sorts all rows into one page, which mixes their partitions. */
  private final boolean sorted;

  /** The rows returned from the current partition, or from each if they are mixed. */
  private final Map<List<@Nullable ByteBuffer>, Integer> inPartition = new HashMap<>();

  private int returned;
  private @Nullable ByteRow lastReturned;
  private @Nullable List<@Nullable ByteBuffer> skipThrough;
  private @Nullable ByteBuffer fetchedFrom;
  private @Nullable Page fetched;
  private int nextRow;

  private List<ByteRow> rows = new ArrayList<>();
  private long bytes;

  /** Starts at the request's paging state, and sends nothing yet. */
  FilterPager(
      Execution<?> first, ClientSelect select, LastValue<List<ResultColumn>, BoundRows> bound) {
    Attributes attributes = first.request.attributes();
    this.engine = first.engine;
    this.statements = first.statements;
    this.keyInputs = select.position();
    this.bound = bound;
    this.clauses = select.clauses();
    this.limits = RowLimits.of(select.clauses().select(), statements.get(0).arguments()::evaluate);
    this.pageSize = attributes.pageSizeInForce();
    this.sorted = select.clauses().sortsRows();
    if (attributes.pagingState != null) {
      ClientPagingState position = ClientPagingState.read(attributes.pagingState, keyInputs.size());
      this.returned = position.returned();
      this.skipThrough = position.key();
      this.fetchedFrom = position.restart();
      inPartition.put(KeyOrder.partitionOf(clauses, position.key()), position.inPartition());
    }
  }

  /** Ends an execution with the next page. Each request has the time-out to itself. */
  void fill(Execution<?> execution) {
    execution.statements = statements;
    execution.deadline.lift();
    advance(execution);
  }

  private void advance(Execution<?> execution) {
    Page page = fetched;
    if (page != null) {
      take(page);
      boolean ended =
          returned >= limits.total()
              || (nextRow == page.rows().size() && page.pagingState() == null);
      if (ended || isFull()) {
        deliver(execution, page, ended);
        return;
      }
      fetchedFrom = page.pagingState();
      fetched = null;
    }
    ReadHandler.fetch(
        execution,
        () -> query(execution),
        (query, answer) ->
            execution.onWorker(
                () -> {
                  fetched = answer;
                  nextRow = 0;
                  warnings.note(answer.warnings(), query.attributes().pageSizeInForce() > pageSize);
                  advance(execution);
                }));
  }

  private Query query(Execution<?> execution) {
    Query query = execution.seal(List.of());
    query.attributes().pagingState = fetchedFrom;
    if (!sorted) {
      query.attributes().pageSize = Math.max(pageSize, LEAST_FETCHED_ROWS);
    }
    return query;
  }

  /** Moves the matches of the server's page into the application's, until one of them ends. */
  private void take(Page page) {
    BoundRows plan = bound.get(page.columns());
    KeyOrder order =
        new KeyOrder(
            clauses, keyInputs.stream().map(input -> page.columns().get(input).type()).toList());
    InputReader reader = new InputReader(plan, 0, engine.ciphers);
    while (nextRow < page.rows().size() && returned < limits.total() && !isFull()) {
      ByteRow row = page.rows().get(nextRow++);
      if (skipThrough != null && order.compare(keyOf(row), skipThrough) <= 0) {
        continue;
      }
      skipThrough = null;
      if (reader.passes(row) && hasRoomFor(row)) {
        returned++;
        lastReturned = row;
        reader.readRest(row);
        ByteRow result = plan.typed().row(reader.scope);
        rows.add(result);
        bytes += PageSizer.bytesIn(result);
      }
    }
    reader.finish();
  }

  /** Counts a match for its partition, unless that has had its share. */
  private boolean hasRoomFor(ByteRow row) {
    if (limits.perPartition() == Integer.MAX_VALUE) {
      return true;
    }
    List<@Nullable ByteBuffer> partition = KeyOrder.partitionOf(clauses, keyOf(row));
    int count = inPartition.getOrDefault(partition, 0);
    if (count >= limits.perPartition()) {
      return false;
    } else if (!sorted) {
      inPartition.clear();
    }
    inPartition.put(partition, count + 1);
    return true;
  }

  private void deliver(Execution<?> execution, Page last, boolean ended) {
    Page page =
        new Page(
            bound.get(last.columns()).typed().columns(),
            rows,
            ended ? null : pagingState(),
            warnings.take(),
            last.details());
    rows = new ArrayList<>();
    bytes = 0;

    execution.finish(page, new ResumingCursor(engine, this::fill));
  }

  private boolean isFull() {
    return !sorted && (rows.size() == pageSize || bytes >= PageSizer.PAGE_BYTES);
  }

  /** A page is full at a match, so the last row returned is in the server's page at hand. */
  private ByteBuffer pagingState() {
    List<@Nullable ByteBuffer> key = keyOf(requireNonNull(lastReturned));
    return new ClientPagingState(
            key,
            returned,
            inPartition.getOrDefault(KeyOrder.partitionOf(clauses, key), 0),
            fetchedFrom)
        .toBytes();
  }

  private List<@Nullable ByteBuffer> keyOf(ByteRow row) {
    List<@Nullable ByteBuffer> key = new ArrayList<>(keyInputs.size());
    keyInputs.forEach(input -> key.add(row.get(input)));
    return key;
  }
}
