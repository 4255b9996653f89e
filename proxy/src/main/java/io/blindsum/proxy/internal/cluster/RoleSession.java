package io.blindsum.proxy.internal.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.channel.DriverChannelOptions;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.cql.Conversions;
import com.datastax.oss.driver.internal.core.pool.ChannelPool;
import com.datastax.oss.driver.internal.core.session.DefaultSession;
import com.datastax.oss.driver.internal.core.session.PoolManager;
import com.datastax.oss.protocol.internal.Frame;
import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.driver.DriverBackend;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one role, which all its clients share. The driver keeps the nodes, the schema
 * and the pools. Requests bypass its statements, which would lose an answer's own form.
 * Thread-safe.
 */
public final class RoleSession {
  private static final int MAX_KEYSPACES = 64;
  private static final Duration KEYSPACE_IDLE_TIME = Duration.ofMinutes(10);

  public final SchemaEvents events;
  final DefaultSession session;
  final InternalDriverContext context;
  final DriverExecutionProfile profile;

  /**
   * Before protocol v5 a keyspace belongs to a connection, so each one in use has its own pools.
   */
  private final AsyncLoadingCache<CqlIdentifier, PoolManager> keyspaces =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_KEYSPACES)
          .expireAfterAccess(KEYSPACE_IDLE_TIME)
          .scheduler(Scheduler.systemScheduler())
          .<CqlIdentifier, PoolManager>removalListener((keyspace, pools, cause) -> close(pools))
          .buildAsync((keyspace, executor) -> openPools(keyspace));

  /** Those whose pools did not open. To try at each request would cost a login on every node. */
  private final Set<CqlIdentifier> dropped = ConcurrentHashMap.newKeySet();

  private final Supplier<CqlSession> version5;
  private final Executor waiting;

  RoleSession(
      CqlSession session, SchemaEvents events, Supplier<CqlSession> version5, Executor waiting) {
    this.waiting = waiting;
    this.version5 = version5;
    this.session = (DefaultSession) session;
    this.context = (InternalDriverContext) session.getContext();
    this.profile = context.getConfig().getDefaultProfile();
    this.events = events;
  }

  private CompletableFuture<PoolManager> openPools(CqlIdentifier keyspace) {
    PoolManager pools = new PoolManager(context);
    return pools.init(keyspace).thenApply(ready -> pools).toCompletableFuture();
  }

  /**
   * The pools of connections that are in this keyspace, or in none if it is null or was dropped.
   */
  CompletableFuture<Map<Node, ChannelPool>> pools(@Nullable CqlIdentifier keyspace) {
    if (keyspace == null
        || (dropped.contains(keyspace) && session.getMetadata().getKeyspace(keyspace).isEmpty())) {
      return completedFuture(session.getPools());
    }
    return keyspaces
        .get(keyspace)
        .handle(
            (pools, failure) -> {
              if (pools == null) {
                dropped.add(keyspace);
                return session.getPools();
              }
              return pools.getPools();
            });
  }

  /** Opens a second session of the role, in protocol v5, which closes with this one. It blocks. */
  @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on the close
  CqlSession openVersion5() {
    CqlSession second = version5.get();
    session.closeFuture().whenComplete((closed, failure) -> second.closeAsync());
    return second;
  }

  /** Notes that a node knows a keyspace, which may have been dropped and made anew. */
  public void found(CqlIdentifier keyspace) {
    dropped.remove(keyspace);
  }

  /** The nodes to try for a statement with these attributes, best first. */
  Queue<Node> nodesFor(Attributes attributes) {
    return context
        .getLoadBalancingPolicyWrapper()
        .newQueryPlan(new RoutedRequest(attributes), profile.getName(), session);
  }

  /**
   * Has the cluster check the login once more, since the password may have changed or the role may
   * be gone. It blocks.
   *
   * @throws LoginRejectedException if the cluster turns it down
   */
  @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on the close
  public void verifyLogin() {
    RuntimeException failure = new NoNodeAvailableException();
    // To a session whose password is outdated, every node may seem to be down.
    Set<Node> nodes = new LinkedHashSet<>(nodesFor(new Attributes(profile)));
    session.getMetadata().getNodes().values().stream()
        .filter(node -> node.getDistance() != NodeDistance.IGNORED)
        .forEach(nodes::add);
    for (Node node : nodes) {
      try {
        context
            .getChannelFactory()
            .connect(node, DriverChannelOptions.DEFAULT)
            .toCompletableFuture()
            .join()
            .close();
        return;
      } catch (CompletionException e) {
        failure =
            LoginRelay.refusalIn(e)
                .orElseGet(() -> new BlindsumException(String.valueOf(e.getCause()), e));
        if (failure instanceof LoginRejectedException) {
          break;
        }
      }
    }
    throw failure;
  }

  /**
   * Completes once the nodes and this session know a change to a keyspace, or the wait has failed.
   */
  CompletionStage<?> awaitSchemaOf(String keyspace) {
    CompletableFuture<Boolean> agreed =
        session.getMetadata().getNodes().size() == 1
            ? completedFuture(true)
            : CompletableFuture.supplyAsync(
                new DriverBackend(session)::awaitConnectedNodes, waiting);
    return agreed
        .exceptionally(failure -> false)
        .thenCompose(ended -> context.getMetadataManager().refreshSchema(keyspace, false, false));
  }

  public Attributes newAttributes() {
    return new Attributes(profile);
  }

  /** Sends a query, and gives the node's answer, which may be an error. */
  public CompletableFuture<Frame> send(Query query) {
    return send(query, Map.of());
  }

  /** The same for a text whose values may be given by name. */
  public CompletableFuture<Frame> send(Query query, Map<String, @Nullable ByteBuffer> named) {
    return NodeExchange.start(this, new QueryMessage(query, named));
  }

  /** Prepares a text on one node. The others get it when they first lack it. */
  public CompletableFuture<NodeStatement> prepare(String text, Attributes attributes) {
    return NodeExchange.start(this, new PrepareMessage(text, attributes))
        .thenApply(
            answer -> new NodeStatement(text, attributes.keyspace, requireResult(answer), context));
  }

  /** Throws the driver's exception for an error, with the answer in its {@link ErrorAnswer}. */
  Frame requireResult(Frame answer) {
    if (answer.message instanceof com.datastax.oss.protocol.internal.response.Error error) {
      DriverException failure = Conversions.toThrowable(null, error, context);
      failure.setExecutionInfo(new ErrorAnswer(answer, this));
      throw failure;
    }
    return answer;
  }

  public boolean isConnected() {
    return session.getPools().values().stream().anyMatch(pool -> pool.size() > 0);
  }

  /** Lets the requests in flight finish. */
  public CompletionStage<?> close() {
    keyspaces.synchronous().invalidateAll();
    return session.closeAsync();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // nothing depends on it
  private static void close(@Nullable PoolManager pools) {
    if (pools != null) {
      pools.closeAsync();
    }
  }
}
