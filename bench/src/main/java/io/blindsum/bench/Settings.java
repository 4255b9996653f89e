package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A suite's defaults, with the user's {@code --set} on top. Immutable. */
public final class Settings {
  private final Map<String, String> values;

  /** Keeps only those overrides that have a default. */
  public Settings(Map<String, String> defaults, Map<String, String> overrides) {
    values = new HashMap<>(defaults);
    overrides.forEach(values::replace);
  }

  /** The setting as it was written. */
  public String text(String key) {
    String value = values.get(key);
    if (value == null) {
      throw new IllegalArgumentException("The suite has no default for " + key);
    }
    return value;
  }

  /** A comma-separated setting. */
  public List<String> list(String key) {
    return text(key).isEmpty() ? List.of() : List.of(text(key).split(",", -1));
  }

  /** A setting that must be a whole number. */
  public int integer(String key) {
    try {
      return Integer.parseInt(text(key));
    } catch (NumberFormatException e) {
      throw new BlindsumException(key + " must be a whole number, not '" + text(key) + "'.", e);
    }
  }

  /** A setting that must be a number. */
  public double number(String key) {
    try {
      return Double.parseDouble(text(key));
    } catch (NumberFormatException e) {
      throw new BlindsumException(key + " must be a number, not '" + text(key) + "'.", e);
    }
  }
}
