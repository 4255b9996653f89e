package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.driver.internal.core.context.DefaultNettyOptions;
import com.typesafe.config.Config;
import io.netty.util.concurrent.ImmediateEventExecutor;

/** The threads that all roles' sessions and all clients' connections share. */
final class DriverThreads extends DefaultNettyOptions {
  DriverThreads(Config settings) {
    super(
        new DefaultDriverContext(
            new DefaultDriverConfigLoader(() -> settings, false),
            ProgrammaticArguments.builder().build()));
  }

  /** A session that closes leaves them to the others. */
  @Override
  public io.netty.util.concurrent.Future<Void> onClose() {
    return ImmediateEventExecutor.INSTANCE.newSucceededFuture(null);
  }

  void shutDown() {
    super.onClose().awaitUninterruptibly();
  }
}
