package io.blindsum.privatequery;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.plan.BoundedStore;
import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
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
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The provider's side of the protocol. It holds public tables and evaluation keys, and no secret.
 * Thread-safe: uploads and queries take turns, each using every core.
 */
final class QueryService implements Channel, AutoCloseable {
  /** What keys grow by when unpacked stays below this. All key sets share SEAL's tables. */
  private static final long KEY_OVERHEAD_BYTES = 32 << 20;

  private static final long SMALL_KEY_OVERHEAD_BYTES = 4 << 20;

  private record AnalystKeys(Route route, BfvEvaluator evaluator) {}

  private final Map<String, TableData> tables = new ConcurrentHashMap<>();
  private final ReentrantLock turn = new ReentrantLock(true);
  private final long keyCapacity;
  private final BoundedStore<String, AnalystKeys> keys;
  private final BoundedStore<Object, Object> prepared =
      new BoundedStore<>(Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 3), matrix -> {});
  private final Consumer<String> observer;
  private volatile boolean closed;

  /** The observer is told of each operation on ciphertexts, by the thread that performs it. */
  public QueryService(long keyCapacity, Consumer<String> observer) {
    this.keyCapacity = keyCapacity;
    this.keys = new BoundedStore<>(keyCapacity, stored -> stored.evaluator().close());
    this.observer = observer;
  }

  /** Serves a table, in place of any of the same name. */
  public void publish(TableData table) {
    tables.put(table.info().name(), table);
  }

  @Override
  public byte[] exchange(ProviderCall call, byte[] request) {
    MessageDecoder in = new MessageDecoder(request);
    return switch (call) {
      case METADATA -> metadata(in);
      case KEYS -> inTurn(() -> storeKeys(in, Sha256.hex(request)));
      case QUERY -> inTurn(() -> answer(in));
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
    BfvParameters parameters = RoutePlanner.parameters(route);
    MessageDecoder.require(
        material.remaining() == parameters.keyBytes(), "its keys have the wrong length");
    long bytes =
        parameters.keyBytes()
            + (route == Route.PUBLISHED ? KEY_OVERHEAD_BYTES : SMALL_KEY_OVERHEAD_BYTES);
    if (bytes > keyCapacity) {
      throw new Rejection(
          Rejection.TOO_LARGE,
          "The keys of route %s do not fit in this provider's key store."
              .formatted(RoutePlanner.name(route)));
    }
    if (keys.get(id) == null) {
      // Faulty keys are found out before any good ones make room for them.
      AnalystKeys read = new AnalystKeys(route, evaluator(parameters, material));
      keys.getOrMake(id, bytes, () -> read);
    }
    return new MessageEncoder().text(id).finish();
  }

  private BfvEvaluator evaluator(BfvParameters parameters, ByteBuffer material) {
    try {
      return BfvEvaluator.read(parameters, material).observed(this::observe);
    } catch (BlindsumException e) {
      throw new Rejection(Rejection.MALFORMED, "The keys cannot be used. " + e.getMessage());
    }
  }

  private byte[] answer(MessageDecoder in) {
    TableData table = table(in.text(TableInfo.MOST_NAME_BYTES));
    if (!in.text(Sha256.HEX_LENGTH).equals(table.hash())) {
      throw new Rejection(
          Rejection.STALE_METADATA,
          "Table " + table.info().name() + " has changed. Fetch its metadata again.");
    }
    AnalystKeys stored = keys.get(in.text(Sha256.HEX_LENGTH));
    Route route = route(in);
    if (stored == null || stored.route() != route) {
      throw new Rejection(
          Rejection.UNKNOWN_KEYS,
          "There are no evaluation keys with this id for route %s. Upload them."
              .formatted(RoutePlanner.name(route)));
    }
    QueryPlan plan = RoutePlanner.plan(table.info(), ShapeCodec.read(in, table.info()), route);
    List<BfvCiphertext> questions =
        in.list(QueryPlan.MOST_QUESTIONS, () -> in.ciphertext(plan.parameters(), plan.level()));
    in.finish();
    MessageDecoder.require(
        questions.size() == plan.questionCount(), "its ciphertexts do not match its shape");
    MessageDecoder.require(
        questions.stream().noneMatch(BfvCiphertext::isTransparent), "its filter is not encrypted");
    return plan.answer(table, questions, stored.evaluator(), prepared).toBytes(plan.parameters());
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

  private byte[] inTurn(Supplier<byte[]> work) {
    turn.lock();
    try {
      checkOpen();
      return work.get();
    } finally {
      turn.unlock();
    }
  }

  private void observe(String operation) {
    checkOpen();
    observer.accept(operation);
  }

  private void checkOpen() {
    if (closed) {
      throw new BlindsumException("The provider is closed.");
    }
  }

  /** Stops a running query at its next operation, and frees the keys. */
  @Override
  public void close() {
    closed = true;
    turn.lock();
    try {
      keys.clear();
      prepared.clear();
    } finally {
      turn.unlock();
    }
  }
}
