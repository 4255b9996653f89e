package io.blindsum.privatequery;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.plan.ParallelTasks;
import io.blindsum.privatequery.internal.plan.QueryPlan;
import io.blindsum.privatequery.internal.plan.Reply;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.query.AnalystQuery;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.query.ShapeCodec;
import io.blindsum.privatequery.internal.query.SqlText;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.Channel;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.internal.wire.Sha256;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvKey;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The analyst's side of the protocol. Thread-safe: queries take turns. */
final class QueryClient implements AutoCloseable {
  private static final int MOST_ATTEMPTS = 5;

  private record Metadata(TableInfo table, String hash) {
    static Metadata read(byte[] message) {
      return new Metadata(TableInfo.read(message), Sha256.hex(message));
    }
  }

  /** A secret key, and the id under which the provider has its evaluation keys. */
  private record Identity(BfvKey key, String id) {}

  private record PlannedQuery(Metadata metadata, AnalystQuery query, QueryPlan plan) {}

  private final Channel provider;
  private final AnalystStore store;
  private final Map<String, Metadata> tables = new HashMap<>();
  private final Map<Route, Identity> identities = new EnumMap<>(Route.class);
  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile boolean closed;

  QueryClient(Channel provider, AnalystStore store) {
    this.provider = provider;
    this.store = store;
  }

  Answer ask(String sql, Route route) {
    return ask(sql, route, progress -> {});
  }

  Answer ask(String sql, Route route, Consumer<QueryProgress> listener) {
    return withPlan(
        sql,
        route,
        planned -> {
          // This route's keys and requests are large, so any refusal should come before them.
          if (planned.plan().route() == Route.PUBLISHED) {
            listener.accept(fetchEstimate(planned));
            checkOpen();
          }
          return exchange(planned, identity(planned.plan().route()), listener);
        });
  }

  QueryEstimate estimate(String sql, Route route) {
    return withPlan(sql, route, this::fetchEstimate).estimate();
  }

  /** Makes a call, and again if the provider's table has changed or it has dropped the keys. */
  private <T> T withPlan(String sql, Route route, Function<PlannedQuery, T> call) {
    return inTurn(
        () -> {
          SqlText text = SqlText.parse(sql);
          for (int attempt = 1; ; attempt++) {
            PlannedQuery planned = plan(text, route);
            try {
              return call.apply(planned);
            } catch (Rejection rejection) {
              if (rejection.status() == Rejection.STALE_METADATA && attempt < MOST_ATTEMPTS) {
                fetch(text.table());
              } else if (rejection.status() == Rejection.UNKNOWN_KEYS && attempt < MOST_ATTEMPTS) {
                enrol(planned.plan().route());
              } else {
                throw rejection;
              }
            }
          }
        });
  }

  private <T> T inTurn(Supplier<T> work) {
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("Interrupted before the query was sent.", e);
    }
    try {
      checkOpen();
      return work.get();
    } finally {
      turn.unlock();
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new BlindsumException("The analyst is closed.");
    }
  }

  /** Describes what {@link #ask} would do and reveal. It fetches only the table's metadata. */
  String explain(String sql, Route route) {
    SqlText text = SqlText.parse(sql);
    PlannedQuery planned = inTurn(() -> plan(text, route, fetch(text.table())));
    QueryPlan plan = planned.plan();
    long bytes = (long) plan.questionCount() * plan.parameters().ciphertextBytes(plan.level());
    return "Route: %s%nThe provider sees the filter as: %s%nEncrypted request: %d bytes"
        .formatted(
            plan.describe(),
            planned.query().shape().filter().describe(planned.metadata().table()),
            bytes);
  }

  private PlannedQuery plan(SqlText text, Route route) {
    Optional<Metadata> known =
        Optional.ofNullable(tables.get(text.table()))
            .or(() -> store.read("table " + text.table(), Metadata::read));
    if (known.isPresent()) {
      tables.put(text.table(), known.get());
      try {
        return plan(text, route, known.get());
      } catch (BlindsumException ignored) {
        // The table may have changed to suit the query. If not, it fails again below.
      }
    }
    return plan(text, route, fetch(text.table()));
  }

  private static PlannedQuery plan(SqlText text, Route route, Metadata metadata) {
    AnalystQuery query = text.bind(metadata.table());
    // Reading the shape back as the provider will applies its limits before anything is sent.
    MessageEncoder out = new MessageEncoder();
    ShapeCodec.write(query.shape(), out);
    QueryShape shape = ShapeCodec.read(new MessageDecoder(out.finish()), metadata.table());
    return new PlannedQuery(metadata, query, RoutePlanner.plan(metadata.table(), shape, route));
  }

  private Metadata fetch(String table) {
    byte[] message =
        provider.exchange(ProviderCall.METADATA, new MessageEncoder().text(table).finish());
    Metadata metadata = Metadata.read(message);
    store.write("table " + table, message);
    tables.put(table, metadata);
    return metadata;
  }

  private Identity identity(Route route) {
    Identity identity =
        Optional.ofNullable(identities.get(route))
            .or(() -> store.read("keys " + route, page -> readIdentity(route, page)))
            .orElseGet(() -> enrol(route));
    identities.put(route, identity);
    return identity;
  }

  private static Identity readIdentity(Route route, byte[] page) {
    BfvParameters parameters = RoutePlanner.parameters(route);
    MessageDecoder in = new MessageDecoder(page);
    byte[] secret = in.bytes(parameters.slots());
    return new Identity(new BfvKey(parameters, secret), in.text(Sha256.HEX_LENGTH));
  }

  /** Makes a new secret key, and gives the provider its evaluation keys. */
  private Identity enrol(Route route) {
    byte[] secret = BfvKey.newSecret(RoutePlanner.parameters(route));
    BfvKey key = new BfvKey(RoutePlanner.parameters(route), secret);
    try {
      byte[] upload = new MessageEncoder().choice(route).bytes(key.evaluationKeys()).finish();
      String id =
          new MessageDecoder(provider.exchange(ProviderCall.KEYS, upload)).text(Sha256.HEX_LENGTH);
      store.write("keys " + route, new MessageEncoder().bytes(secret).text(id).finish());
      Identity identity = new Identity(key, id);
      Identity former = identities.put(route, identity);
      if (former != null) {
        former.key().close();
      }
      return identity;
    } catch (RuntimeException e) {
      key.close();
      throw e;
    } finally {
      Arrays.fill(secret, (byte) 0);
    }
  }

  /** Starts a message with what the provider needs to make the same plan. */
  private static MessageEncoder shapeOf(PlannedQuery planned) {
    MessageEncoder out = new MessageEncoder();
    out.text(planned.metadata().table().name()).text(planned.metadata().hash());
    ShapeCodec.write(planned.query().shape(), out.choice(planned.plan().route()));
    return out;
  }

  private QueryProgress fetchEstimate(PlannedQuery planned) {
    return QueryProgress.read(provider.exchange(ProviderCall.ESTIMATE, shapeOf(planned).finish()));
  }

  private Answer exchange(
      PlannedQuery planned, Identity identity, Consumer<QueryProgress> listener) {
    AnalystQuery query = planned.query();
    QueryPlan plan = planned.plan();
    BfvKey key = identity.key();
    MessageEncoder out = shapeOf(planned).text(identity.id());
    List<long[]> questions = plan.questions(query.cuts());
    List<byte[]> encrypted =
        ParallelTasks.map(
            questions.size(),
            index -> key.encrypt(questions.get(index), plan.level()).toBytes(plan.parameters()));
    byte[] request = out.list(encrypted, out::bytes).finish();

    byte[] response =
        provider.exchange(
            ProviderCall.QUERY, request, report -> listener.accept(QueryProgress.read(report)));
    checkOpen();

    Reply reply = Reply.read(response, plan.parameters());
    List<long[]> answers =
        ParallelTasks.map(reply.answers().size(), index -> key.decrypt(reply.answers().get(index)));
    BigInteger[][] sums = plan.sums(query.cuts(), reply.groups(), reply.digits(), answers);
    return new Answer(
        query.labels(),
        query.rows(reply.groups(), sums),
        plan.route(),
        request.length,
        response.length);
  }

  @Override
  public void close() {
    closed = true;
    provider.abort();
    turn.lock();
    try {
      identities.values().forEach(identity -> identity.key().close());
      identities.clear();
    } finally {
      turn.unlock();
    }
  }
}
