package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.MetricRegistry;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.NodeStateListenerBase;
import com.datastax.oss.driver.api.core.session.Session;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However wrapping fails, the plain session is closed, so that the JVM can end. */
class FailedWrapIT {
  private static final Policy POLICY = Policy.parse("blindsum.tables.\"a.t\".v.type = int");

  @TempDir Path directory;

  @Test
  void should_close_the_session_if_the_passphrase_is_wrong() {
    Workspace workspace = Workspace.create(directory);
    workspace.write("passphrase", "wrong horse");

    assertClosedBy(workspace.config(), "passphrase");
  }

  @Test
  void should_close_the_session_if_the_policy_is_invalid() {
    Workspace workspace = Workspace.create(directory);
    workspace.configure("blindsum.tables.\"a.t\".v.type = counter");

    assertClosedBy(workspace.config(), "counter");
  }

  @Test
  void should_close_the_session_if_the_config_is_missing() {
    assertClosedBy(directory.resolve("absent.conf"), "absent.conf");
  }

  @Test
  void should_close_the_session_if_the_keyring_does_not_fit_the_policy() {
    Policy policy =
        Policy.parse("blindsum.tables.\"a.t\".v { type = int, equality = true, key-version = 7 }");
    CqlSession plain = SharedNode.newSession();

    assertThatThrownBy(() -> EncryptedSession.wrap(plain, policy, Keyring.generate()))
        .isInstanceOf(BlindsumException.class);
    assertThat(plain.isClosed()).isTrue();
  }

  @Test
  void should_close_the_session_after_an_error_in_the_last_step() {
    CqlSession plain = new FailingSession(SharedNode.newSession());

    assertThatThrownBy(() -> EncryptedSession.wrap(plain, POLICY, Keyring.generate()))
        .isInstanceOf(NoSuchMethodError.class);
    assertThat(plain.isClosed()).isTrue();
  }

  @Test
  void should_close_the_builders_session_if_it_fails_once_connected() {
    AtomicReference<Session> inner = new AtomicReference<>();
    MetricRegistry refusing =
        new MetricRegistry() {
          @Override
          public boolean remove(String name) {
            if (name.contains("blindsum")) {
              throw new NoSuchMethodError(name);
            }
            return super.remove(name);
          }
        };
    CqlSessionBuilder builder =
        SharedNode.configure(
                EncryptedSession.builder().withPolicy(POLICY).withKeyring(Keyring.generate()))
            .withMetricRegistry(refusing)
            .withConfigLoader(
                SharedNode.driverSettings()
                    .withStringList(
                        DefaultDriverOption.METRICS_SESSION_ENABLED, List.of("bytes-sent"))
                    .build())
            .withNodeStateListener(
                new NodeStateListenerBase() {
                  @Override
                  public void onSessionReady(Session session) {
                    inner.set(session);
                  }
                });

    assertThatThrownBy(builder::build).isInstanceOf(NoSuchMethodError.class);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> inner.get() != null && inner.get().isClosed());
  }

  @Test
  void should_close_the_session_from_a_thread_that_may_not_wait() {
    CqlSession plain = SharedNode.newSession();

    CompletableFuture<?> wrapping =
        CompletableFuture.runAsync(
            () -> EncryptedSession.wrap(plain, directory.resolve("absent.conf")),
            task -> new BlockingOperation.SafeThreadFactory().newThread(task).start());

    assertThatThrownBy(wrapping::join)
        .cause()
        .isInstanceOf(BlindsumException.class)
        .hasNoSuppressedExceptions();
    await().atMost(Duration.ofMinutes(1)).until(plain::isClosed);
  }

  private static void assertClosedBy(Path config, String reason) {
    CqlSession plain = SharedNode.newSession();

    assertThatThrownBy(() -> EncryptedSession.wrap(plain, config))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining(reason);
    assertThat(plain.isClosed()).isTrue();
  }

  private static final class FailingSession extends SessionWrapper implements CqlSession {
    FailingSession(CqlSession plain) {
      super(plain);
    }

    @Override
    public CompletionStage<Metadata> setSchemaMetadataEnabled(Boolean enabled) {
      throw new NoSuchMethodError("setSchemaMetadataEnabled");
    }
  }
}
