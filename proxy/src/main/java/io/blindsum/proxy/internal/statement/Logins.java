package io.blindsum.proxy.internal.statement;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.engine.Engine;
import io.blindsum.internal.engine.EngineExecutor;
import io.blindsum.policy.Policy;
import io.blindsum.proxy.internal.cluster.LoginRejectedException;
import io.blindsum.proxy.internal.cluster.Upstream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The roles that are logged in. Clients that send the same name and password share a {@link Login},
 * but the cluster checks each of them. Thread-safe.
 */
public final class Logins implements AutoCloseable {
  /** A login outlives its last client by this long, for programs that connect for each job. */
  private static final Duration LINGER = Duration.ofSeconds(30);

  private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

  public final MemoryLimits limits;
  final PreparedCache prepared;
  final CursorCache cursors;
  final ByteBudget collectedBytes;
  private final Upstream upstream;
  private final Policy policy;
  private final int most;
  private final EngineExecutor executor =
      new EngineExecutor("proxy", new BlockingOperation.SafeThreadFactory());
  private final Function<Backend, Engine> engines;
  private final Map<ByteBuffer, Login> byKey = new HashMap<>();
  private final Future<?> sweeper;

  /** The caller closes the upstream and the keys. */
  public Logins(Upstream upstream, Policy policy, CellEngine keys, int most, MemoryLimits limits) {
    ColumnCiphers ciphers = new ColumnCiphers(keys, false);
    long characters = limits.store() / most / MemoryLimits.PLAN_BYTES_PER_CHARACTER;
    this.upstream = upstream;
    this.policy = policy;
    this.most = most;
    this.limits = limits;
    this.prepared = new PreparedCache(limits);
    this.cursors = new CursorCache(limits);
    this.collectedBytes = new ByteBudget(limits.store());
    this.engines = backend -> new Engine(backend, policy, ciphers, executor, characters);
    this.sweeper = upstream.eventLoops().scheduleWithFixedDelay(this::closeIdle, 1, 1, SECONDS);
  }

  /**
   * Logs a client in. It blocks. The caller must {@link #release} the result.
   *
   * @param response the client's SASL response
   * @throws LoginRejectedException if the cluster turns it down
   * @throws RequestThrottlingException if too many other roles are logged in
   */
  public Login acquire(byte[] response) {
    byte[] token = upstream.normalized(response);
    ByteBuffer key = ByteBuffer.wrap(Primitives.sha256().digest(token));
    Login known = retain(key);
    if (known == null) {
      return add(new Login(key, upstream.logIn(token), policy, engines));
    }
    try {
      known.role.verifyLogin();
      return known;
    } catch (RuntimeException e) {
      release(known);
      throw e;
    }
  }

  private synchronized @Nullable Login retain(ByteBuffer key) {
    Login login = byKey.get(key);
    if (login != null) {
      login.clients++;
    }
    return login;
  }

  private synchronized Login add(Login fresh) {
    Login quicker = retain(fresh.key);
    if (quicker != null) {
      var unused = fresh.role.close();
      return quicker;
    }
    if (byKey.size() >= most) {
      byKey.values().stream()
          .filter(login -> login.clients == 0)
          .min(Comparator.comparingLong(login -> login.idleSince))
          .ifPresent(this::discard);
    }
    if (byKey.size() >= most) {
      var unused = fresh.role.close();
      throw new RequestThrottlingException(
          "The proxy serves " + most + " other roles already. Raise its --max-roles");
    }
    fresh.clients = 1;
    byKey.put(fresh.key, fresh);
    return fresh;
  }

  public synchronized void release(Login login) {
    login.clients--;
    login.idleSince = System.nanoTime();
  }

  private synchronized void closeIdle() {
    byKey.values().stream()
        .filter(
            login -> login.clients == 0 && System.nanoTime() - login.idleSince > LINGER.toNanos())
        .toList()
        .forEach(this::discard);
  }

  private void discard(Login login) {
    byKey.remove(login.key, login);
    prepared.forget(login);
    var unused = closeWhenIdle(login);
  }

  /**
   * A dual-write goes on after its client has been told of a time-out, and must not be cut short.
   */
  private CompletableFuture<?> closeWhenIdle(Login login) {
    CompletableFuture<Boolean> idle = new CompletableFuture<>();
    executor.whenIdle(() -> idle.complete(true));
    return idle.completeOnTimeout(false, LINGER.toSeconds(), SECONDS)
        .thenCompose(ended -> login.role.close());
  }

  public synchronized int size() {
    return byKey.size();
  }

  /** False if roles are logged in and none has a connection. With none, the proxy cannot tell. */
  public synchronized boolean reachCluster() {
    return byKey.isEmpty() || byKey.values().stream().anyMatch(login -> login.role.isConnected());
  }

  @Override
  public void close() {
    sweeper.cancel(false);
    CompletableFuture<?>[] closing;
    synchronized (this) {
      closing =
          byKey.values().stream().map(this::closeWhenIdle).toArray(CompletableFuture<?>[]::new);
      byKey.clear();
    }
    try {
      CompletableFuture.allOf(closing).get(CLOSING_TIME.toSeconds(), SECONDS);
      executor.close();
    } catch (ExecutionException | TimeoutException e) {
      // What is left runs on daemon threads, and fails once the connections close.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
