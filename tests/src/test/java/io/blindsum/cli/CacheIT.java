package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheIT {
  @TempDir Path folder;
  private Workspace workspace;
  private String keyspace;
  private Path cache;

  @BeforeEach
  void buildCache() {
    workspace = Workspace.create(folder);
    keyspace = SharedNode.newKeyspaceName();
    cache = folder.resolve("blindsum.cache");
    workspace.configure(
        """
        blindsum.tables."%s.pay".amount {
          type = int, scheme = paillier, encoder = fsenc, modulus-bits = 2048, memory-budget = 2MB
        }
        """
            .formatted(keyspace));
    assertThat(build().out()).startsWith("Built " + cache);
  }

  @Test
  void should_build_again_only_if_forced_or_the_key_has_changed() {
    assertThat(build().out()).contains("is up to date");
    assertThat(run("cache", "build", "--force").out()).startsWith("Built");

    run("keys", "rotate");
    run("keys", "activate");
    Outcome rebuilt = build();

    assertThat(rebuilt.err()).contains("belongs to version 1", "Rebuilding");
    assertThat(rebuilt.out()).startsWith("Built");
  }

  @Test
  void should_warn_of_a_damaged_cache_and_still_sum_exactly() throws Exception {
    byte[] bytes = Files.readAllBytes(cache);
    bytes[bytes.length / 2] ^= 1;
    Files.write(cache, bytes);
    String script =
        """
        CREATE KEYSPACE KS WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        CREATE TABLE KS.pay (id int PRIMARY KEY, amount int);
        INSERT INTO KS.pay (id, amount) VALUES (1, 1500);
        INSERT INTO KS.pay (id, amount) VALUES (2, -1);
        """;
    workspace.query(script.replace("KS", keyspace));
    workspace.run("install", "--keyspace", keyspace).succeeded();

    Outcome damaged = sum();
    assertThat(build().err()).contains("damaged", "Rebuilding");
    Outcome sound = sum();

    assertThat(damaged.err()).contains("warning: The cache", "damaged");
    assertThat(damaged.lines()).endsWith("1499");
    assertThat(sound.err()).doesNotContain("The cache");
    assertThat(sound.lines()).endsWith("1499");
  }

  /** In a JVM of its own, whose log is its standard error. */
  private Outcome sum() throws Exception {
    String cql = "SELECT sum(amount) FROM " + keyspace + ".pay";
    String[] arguments = workspace.arguments("query", cql, "--format=csv", "--aggregation=server");
    return Commands.finish(Commands.process(List.of(), arguments)).succeeded();
  }

  private Outcome build() {
    return run("cache", "build", "--threads=2");
  }

  private Outcome run(String... command) {
    return workspace.runWithoutContact(command).succeeded();
  }
}
