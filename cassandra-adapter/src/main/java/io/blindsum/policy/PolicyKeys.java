package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.typesafe.config.ConfigUtil;
import io.blindsum.core.BlindsumException;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** CQL's rules for names, and the policy keys that messages point to. */
final class PolicyKeys {
  private static final Pattern UNQUOTED = Pattern.compile("[a-zA-Z]\\w*");
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]|\"\")++\"");

  private PolicyKeys() {}

  static CqlIdentifier identifier(String text) {
    if (UNQUOTED.matcher(text).matches()) {
      return CqlIdentifier.fromInternal(text.toLowerCase(Locale.ROOT));
    }
    if (QUOTED.matcher(text).matches()) {
      return CqlIdentifier.fromInternal(text.substring(1, text.length() - 1).replace("\"\"", "\""));
    }
    throw new BlindsumException(
        "'"
            + text
            + "' is not a CQL name. If it needs CQL's double quotes, write "
            + ConfigUtil.quoteString(CqlIdentifier.fromInternal(text).asCql(false)));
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
