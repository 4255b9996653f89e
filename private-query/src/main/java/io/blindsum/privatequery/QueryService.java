package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.plan.BoundedStore;
import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.QueryWorkload;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.plan.WorkMeter;
import io.blindsum.privatequery.internal.query.ShapeCodec;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.Channel;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.internal.wire.Sha256;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The provider's side of the protocol. It holds public tables and evaluation keys, and no secret.
 * Thread-safe: short and long queries have a queue each, and no other call waits for either.
 */
final class QueryService implements Channel, AutoCloseable {
  private final Map<String, TableData> tables = new ConcurrentHashMap<>();
  private final ProviderLimits limits;
  private final EvaluationKeyStore keys;
  private final QueryQueue shortQueries;
  private final QueryQueue longQueries;
  private final BoundedStore<Object, Object> prepared =
      new BoundedStore<>(Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 3), matrix -> {});
  private final Consumer<String> observer;

  /** The observer is told of each operation on ciphertexts, by the thread that performs it. */
  QueryService(ProviderLimits limits, Consumer<String> observer) {
    this.limits = limits;
    this.keys = new EvaluationKeyStore(limits.keyStoreBytes());
    this.shortQueries = new QueryQueue("short", limits);
    this.longQueries = new QueryQueue("long", limits);
    this.observer = observer;
  }

  /** Serves a table, in place of any of the same name. */
  public void publish(TableData table) {
    tables.put(table.info().name(), table);
  }

  @Override
  public byte[] exchange(ProviderCall call, byte[] request, Consumer<byte[]> progress) {
    MessageDecoder in = new MessageDecoder(request);
    return switch (call) {
      case METADATA -> metadata(in);
      case ESTIMATE -> estimate(in);
      case KEYS -> storeKeys(in, Sha256.hex(request));
      case QUERY -> answer(in, progress);
    };
  }

  private byte[] metadata(MessageDecoder in) {
    TableData table = table(in.text(TableInfo.MOST_NAME_BYTES));
    in.finish();
    return table.info().toBytes();
  }

  /** The id is the keys' hash, so nobody can put other keys under an analyst's id. */
  private byte[] storeKeys(MessageDecoder in, String id) {
    Route route = route(in);
    ByteBuffer material = in.view();
    in.finish();
    keys.add(id, route, material);
    return new MessageEncoder().text(id).finish();
  }

  private byte[] estimate(MessageDecoder in) {
    QueryPlan plan = plan(in, currentTable(in));
    in.finish();
    return new QueryProgress(estimateOf(admit(plan)), 0, 0).toBytes();
  }

  private byte[] answer(MessageDecoder in, Consumer<byte[]> progress) {
    TableData table = currentTable(in);
    QueryPlan plan = plan(in, table);
    String keyId = in.text(Sha256.HEX_LENGTH);
    List<BfvCiphertext> questions =
        in.packedCiphertexts(QueryPlan.MOST_QUESTIONS, plan.parameters(), plan.level());
    in.finish();
    QueryWorkload whole = admit(plan);
    keys.require(keyId, plan.route());
    MessageDecoder.require(
        questions.size() == plan.questionCount(), "its ciphertexts do not match its shape");
    MessageDecoder.require(
        questions.stream().noneMatch(BfvCiphertext::isTransparent), "its filter is not encrypted");

    QueryWorkload left = plan.workload(whole.threads(), plan.isPrepared(table, prepared));
    QueryQueue queue = limits.isShort(estimateOf(left)) ? shortQueries : longQueries;
    return queue.run(
        estimateOf(whole),
        left,
        meter ->
            keys.use(
                keyId,
                plan.route(),
                evaluator ->
                    plan.answer(table, questions, metered(evaluator, meter), prepared, meter)
                        .toBytes(plan.parameters())),
        report -> progress.accept(report.toBytes()));
  }

  /**
   * Returns the work on as many threads as the memory limit allows. Whether a query is served does
   * not depend on what earlier ones have left prepared.
   */
  private QueryWorkload admit(QueryPlan plan) {
    QueryWorkload workload = plan.workload(limits.threads(), false);
    while (workload.threads() > 1 && estimateOf(workload).memoryBytes() > limits.memoryBytes()) {
      workload = plan.workload(workload.threads() - 1, false);
    }
    limits.checkEstimate(estimateOf(workload));
    return workload;
  }

  private static QueryEstimate estimateOf(QueryWorkload workload) {
    return new QueryEstimate(workload.time(), workload.heapBytes(), workload.nativeBytes());
  }

  private BfvEvaluator metered(BfvEvaluator evaluator, WorkMeter meter) {
    Consumer<String> counter = meter::countOperation;
    return evaluator.observed(counter.andThen(observer));
  }

  private TableData currentTable(MessageDecoder in) {
    TableData table = table(in.text(TableInfo.MOST_NAME_BYTES));
    if (!in.text(Sha256.HEX_LENGTH).equals(table.hash())) {
      throw new Rejection(
          Rejection.STALE_METADATA,
          "Table " + table.info().name() + " has changed. Fetch its metadata again.");
    }
    return table;
  }

  private static QueryPlan plan(MessageDecoder in, TableData table) {
    Route route = route(in);
    return RoutePlanner.plan(table.info(), ShapeCodec.read(in, table.info()), route);
  }

  private static Route route(MessageDecoder in) {
    Route route = in.choice(Route.class);
    MessageDecoder.require(route != Route.AUTO, "it names no route");
    return route;
  }

  /** A table's keyspace may be left out where no other table has its name. */
  private TableData table(String name) {
    TableData exact = tables.get(name);
    List<TableData> found =
        exact != null
            ? List.of(exact)
            : tables.values().stream()
                .filter(one -> one.info().name().endsWith("." + name))
                .toList();
    if (found.size() != 1) {
      throw new Rejection(
          Rejection.NOT_FOUND,
          "Name one of the tables that are served: %s."
              .formatted(String.join(", ", new TreeSet<>(tables.keySet()))));
    }
    return found.get(0);
  }

  /** Stops the running queries at their next operation, and frees the keys. */
  @Override
  public void close() {
    shortQueries.close();
    longQueries.close();
    keys.close();
    prepared.clear();
  }
}
