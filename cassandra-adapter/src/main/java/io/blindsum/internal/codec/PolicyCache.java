package io.blindsum.internal.codec;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CacheFile;
import io.blindsum.core.internal.cell.CachePlan;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The precomputed tables of a policy's columns. */
public final class PolicyCache {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyCache.class);
  private static final CqlIdentifier ANY_KEYSPACE = CqlIdentifier.fromInternal("*");

  private PolicyCache() {}

  /** The file beside the keyring: {@code NAME.cache} for {@code NAME.keys}. */
  public static Optional<Path> file(Policy policy) {
    return policy
        .keyringFile()
        .map(keys -> Path.of(keys.toString().replaceFirst("\\.keys$", "") + ".cache"));
  }

  /** The tables that the engine would use to write every column of the policy. */
  public static CachePlan plan(Policy policy, CellEngine engine) {
    List<ColumnSpec> columns = new ArrayList<>();
    for (TablePolicy table : policy.tables()) {
      CqlIdentifier keyspace = table.keyspace().orElse(ANY_KEYSPACE);
      for (TablePolicy written : table.tablesInUse()) {
        written
            .columns()
            .forEach((name, column) -> columns.add(column.spec(keyspace, table.table(), name)));
      }
    }
    return CachePlan.of(engine, columns);
  }

  /** Loads the cache file, if there is one. What it cannot supply, the engine builds as it goes. */
  public static void load(Policy policy, CellEngine engine) {
    Path file = file(policy).orElse(null);
    if (file == null || !Files.exists(file) || engine.keyring().isReader()) {
      return;
    }
    try {
      if (!new CacheFile(file).load(plan(policy, engine))) {
        LOG.warn(
            "The cache {} lacks tables that the policy needs. Run `blindsum cache build`", file);
      }
    } catch (BlindsumException e) {
      LOG.warn(
          "{}. Its tables are rebuilt in memory, and `blindsum cache build` replaces the file",
          e.getMessage());
    }
  }
}
