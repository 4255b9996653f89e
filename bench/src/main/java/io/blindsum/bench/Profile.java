package io.blindsum.bench;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** How much the suites measure. */
enum Profile {
  QUICK,
  FULL;

  /** A suite's settings under this profile, by key. */
  Map<String, String> defaultsOf(Suite suite) {
    Map<String, String> values = new TreeMap<>(suite.defaults());
    if (this == QUICK) {
      values.putAll(suite.quickDefaults());
    }
    return values;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
