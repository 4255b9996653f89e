package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.typesafe.config.ConfigUtil;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import java.util.function.Supplier;

/** Names in a policy, and the keys that messages point to. */
final class PolicyKeys {

  private PolicyKeys() {}

  static CqlIdentifier identifier(String text) {
    if (CqlNames.isName(text)) {
      return CqlNames.parse(text);
    }
    throw new BlindsumException(
        "'%s' is not a CQL name. If it needs CQL's double quotes, write %s"
            .formatted(
                text, ConfigUtil.quoteString(CqlIdentifier.fromInternal(text).asCql(false))));
  }

  static String tableKey(String table) {
    return "blindsum.tables." + ConfigUtil.quoteString(table);
  }

  static String columnKey(String table, String column) {
    return tableKey(table) + "." + ConfigUtil.joinPath(column);
  }

  /** Runs a step, and puts the policy key in front of its complaint. */
  static <T> T at(String key, Supplier<T> step) {
    try {
      return step.get();
    } catch (BlindsumException | IllegalArgumentException e) {
      throw new BlindsumException(key + ": " + e.getMessage());
    }
  }
}
