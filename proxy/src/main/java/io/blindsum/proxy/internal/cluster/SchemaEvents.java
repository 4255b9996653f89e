package io.blindsum.proxy.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.internal.core.channel.DriverChannel;
import com.datastax.oss.driver.internal.core.context.InternalDriverContext;
import com.datastax.oss.driver.internal.core.control.ControlConnection;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands one role's schema events to the clients that asked for them. Thread-safe. */
public final class SchemaEvents {
  /** A client that has registered. */
  public interface SchemaWatcher {
    void changed(SchemaChangeEvent event);

    /** Events may be lost from now on. A driver reads the whole schema when it connects anew. */
    void interrupted();
  }

  private final Set<SchemaWatcher> watchers = ConcurrentHashMap.newKeySet();
  private @Nullable ControlConnection control;
  private @Nullable DriverChannel watched;
  private CompletableFuture<?> relayed = completedFuture(null);

  synchronized ControlConnection newControlConnection(InternalDriverContext context) {
    control =
        new ControlConnection(context) {
          @Override
          public void onEvent(Message event) {
            super.onEvent(event);
            if (event instanceof SchemaChangeEvent change) {
              relayAfter(
                  context.getMetadataManager().refreshSchema(change.keyspace, false, false),
                  change);
            }
          }
        };
    return control;
  }

  /** Keeps the order, and waits until the proxy knows the schema that the client will ask for. */
  private synchronized void relayAfter(CompletionStage<?> refresh, SchemaChangeEvent change) {
    relayed =
        CompletableFuture.allOf(relayed, refresh.toCompletableFuture())
            .whenComplete((done, failure) -> watchers.forEach(each -> each.changed(change)));
  }

  @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"}) // a close cannot fail
  public synchronized void add(SchemaWatcher watcher) {
    watchers.add(watcher);
    DriverChannel current = requireNonNull(control).channel();
    if (current.closeFuture().isDone()) {
      watcher.interrupted();
    } else if (current != watched) {
      watched = current;
      current.closeFuture().addListener(closed -> watchers.forEach(SchemaWatcher::interrupted));
    }
  }

  public void remove(SchemaWatcher watcher) {
    watchers.remove(watcher);
  }
}
