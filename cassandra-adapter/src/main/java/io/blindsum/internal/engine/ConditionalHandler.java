package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.blindsum.core.internal.Primitives;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.ClientCondition;
import io.blindsum.internal.plan.KeyColumn;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.ResultCells;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Plan.Conditional}, or a batch that has one. One instance runs one request. */
final class ConditionalHandler {
  /*
   * The cells are read at SERIAL and the conditions are evaluated here. If all hold, the write is
   * sent on the condition that each column still has the very bytes that were read. So it applies
   * only in a state where the application's conditions hold.
   *
   * If one does not hold, the write is sent all the same, expecting bytes that no cell has. It cannot
   * apply, and the server answers with the row that a plain table would have given.
   *
   * A write that did not apply is final if the server saw the cells that were read, or cells for
   * which a condition is false. Otherwise another writer came between, and it is tried again. A batch
   * learns what the server saw by reading again, so it can miss a cell that went from null to a value
   * and back meanwhile. It then reports a write as not applied, which is true and safe to retry.
   */

  /** A retry means that another writer succeeded, so this is reached only on a very hot row. */
  private static final int MAX_ATTEMPTS = 1000;

  private static final ByteBuffer NO_CELL =
      ByteBuffer.wrap(Primitives.randomBytes(16)).asReadOnlyBuffer();

  private final Execution<?> execution;
  private final BiConsumer<Query, Consumer<Page>> write;
  private final Consumer<Page> finish;
  private final List<ClientCondition> conditions = new ArrayList<>();
  private final List<BoundTest> tests = new ArrayList<>();
  private final List<Query> reads = new ArrayList<>();
  private final List<List<@Nullable ByteBuffer>> keys = new ArrayList<>();
  private final RowCodec codec;
  private int attempts;

  ConditionalHandler(Execution<?> execution) {
    this(execution, execution::send, execution::deliver);
  }

  /**
   * A handler that leaves two steps to its caller.
   *
   * @param write sends one attempt, and hands its answer on
   * @param finish gets the final answer
   */
  ConditionalHandler(
      Execution<?> execution, BiConsumer<Query, Consumer<Page>> write, Consumer<Page> finish) {
    this.execution = execution;
    this.write = write;
    this.finish = finish;
    for (PlannedStatement statement : execution.statements) {
      for (ClientCondition condition : statement.conditions()) {
        conditions.add(condition);
        tests.add(BoundTest.ofCondition(condition.test(), statement.arguments()::evaluate));
        ByteRow values = statement.seal(condition.read(), execution.engine.ciphers);
        reads.add(serialRead(condition.read(), values));
        keys.add(
            condition.key().stream()
                .map(part -> values.get(condition.read().parameters().indexOf(part)))
                .toList());
      }
    }
    this.codec = execution.engine.ciphers.cellCodec();
  }

  void start() {
    execution.watch();
    read(new ArrayList<>(), this::attempt);
  }

  private Query serialRead(Template read, ByteRow key) {
    if (key.asList().stream().anyMatch(ByteRow::isUnset)) {
      throw new Refusal("Invalid unset value in the WHERE clause of a conditional write");
    }
    Attributes attributes = execution.request.attributes();
    attributes.consistency = attributes.serialConsistencyInForce();
    attributes.timestamp = Attributes.NO_TIMESTAMP;
    attributes.pageSize = 1;
    attributes.pagingState = null;
    attributes.idempotent = true;
    attributes.tracing = false;
    attributes.routeTo(null);
    return new Query.TextQuery(read.text(), key, attributes);
  }

  /** Reads the cells that {@code cells} still lacks, and hands all of them on. */
  private void read(List<@Nullable ByteBuffer> cells, Consumer<List<@Nullable ByteBuffer>> next) {
    if (cells.size() == reads.size()) {
      execution.onWorker(() -> next.accept(cells));
      return;
    }
    execution.send(
        reads.get(cells.size()),
        page -> {
          cells.add(page.rows().isEmpty() ? null : page.rows().get(0).get(0));
          read(cells, next);
        });
  }

  private void attempt(List<@Nullable ByteBuffer> cells) {
    if (++attempts > MAX_ATTEMPTS) {
      throw new InvalidResultException(
          "%s changed during each of %d attempts to test it. The write was not applied"
              .formatted(conditions.get(0).column().label(), MAX_ATTEMPTS));
    }
    List<@Nullable ByteBuffer> expected =
        holdFor(cells) ? cells : Collections.nCopies(cells.size(), NO_CELL);
    write.accept(
        execution.seal(expected), answer -> execution.onWorker(() -> judge(cells, answer)));
  }

  static boolean wasApplied(Page answer) {
    return answer.rows().get(0).get(0, TypeCodecs.BOOLEAN);
  }

  private void judge(List<@Nullable ByteBuffer> cells, Page answer) {
    if (wasApplied(answer)) {
      finish.accept(answer);
    } else if (!execution.isBatch()) {
      List<@Nullable ByteBuffer> seen = new ArrayList<>();
      conditions.forEach(condition -> seen.add(cellOf(answer, condition)));
      settle(seen, seen.equals(cells) || !holdFor(seen), withKey(answer));
    } else {
      // A batch's answer does not say which row belongs to which condition, so read them again.
      read(new ArrayList<>(), now -> settle(now, now.equals(cells), answer));
    }
  }

  /** The answer to a single write has the tested columns alone, so their key is added to it. */
  private Page withKey(Page answer) {
    List<ResultColumn> columns = new ArrayList<>(answer.columns());
    List<@Nullable ByteBuffer> values = new ArrayList<>(answer.rows().get(0).asList());
    ProtectedTable table = execution.statements.get(0).rewrite().tables().get(0);
    for (int i = 0; i < conditions.size(); i++) {
      for (KeyColumn part : conditions.get(i).column().key().subList(0, keys.get(i).size())) {
        columns.add(table.resultColumn(ResultCells.hiddenName(part.name()), part.type()));
      }
      values.addAll(keys.get(i));
    }
    return new Page(
        columns, List.of(ByteRow.copyOf(values)), null, answer.warnings(), answer.details());
  }

  private void settle(List<@Nullable ByteBuffer> now, boolean isFinal, Page answer) {
    if (isFinal) {
      finish.accept(answer);
    } else {
      attempt(now);
    }
  }

  /** The server leaves the columns out where there is no such row. */
  private static @Nullable ByteBuffer cellOf(Page answer, ClientCondition condition) {
    int index =
        answer.columns().stream()
            .map(ResultColumn::name)
            .toList()
            .indexOf(condition.column().name());
    return index < 0 ? null : answer.rows().get(0).get(index);
  }

  private boolean holdFor(List<@Nullable ByteBuffer> cells) {
    return IntStream.range(0, cells.size())
        .allMatch(
            i ->
                tests
                    .get(i)
                    .holdsFor(
                        codec.open(
                            conditions.get(i).column(),
                            cells.get(i),
                            RowCodec.StoredKey.of(keys.get(i)))));
  }
}
