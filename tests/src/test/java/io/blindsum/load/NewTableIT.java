package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Loader;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver reads the schema from one node, which need not be the one that made a table. */
class NewTableIT {
  private final String keyspace = SharedNode.newKeyspace();

  @TempDir Path folder;

  @Test
  void should_wait_until_the_driver_sees_the_table() throws IOException {
    AtomicInteger refreshes = new AtomicInteger();
    CqlSession real = SharedNode.session();
    Metadata before = real.refreshSchema();
    CqlSession lagging =
        (CqlSession)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CqlSession.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("refreshSchema")) {
                    refreshes.incrementAndGet();
                  }
                  return method.getReturnType() == Metadata.class && refreshes.get() < 3
                      ? before
                      : method.invoke(real, arguments);
                });

    createTable(lagging);

    assertThat(refreshes).hasValue(3);
    assertThat(real.execute("SELECT id FROM " + keyspace + ".pay").all()).isEmpty();
  }

  @Test
  void should_give_up_if_the_driver_is_set_to_ignore_the_keyspace() {
    try (CqlSession blind =
        SharedNode.configure(CqlSession.builder())
            .withConfigLoader(
                SharedNode.driverSettings()
                    .withStringList(
                        DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of("other"))
                    .build())
            .build()) {
      assertThatThrownBy(() -> createTable(blind))
          .isInstanceOf(BlindsumException.class)
          .hasMessageContainingAll(keyspace + ".pay", "refreshed-keyspaces");
    }
  }

  private void createTable(CqlSession session) throws IOException {
    Path file = Files.writeString(folder.resolve("pay.csv"), "id,amount\n1,20\n");
    Path config = Files.writeString(folder.resolve("blindsum.conf"), "blindsum {\n}\n");
    LoadOptions options = new LoadOptions(keyspace + ".pay").withFile(file).withKey("id");
    new Loader(options, LoadListener.SILENT).createTable(session, config);
  }
}
