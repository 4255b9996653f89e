package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A suite's defaults, with the user's {@code --set} on top. */
public final class Settings {
  private final Map<String, String> values;
  private final Equipment equipment;

  /** Keeps only those overrides that have a default. */
  Settings(Map<String, String> defaults, Map<String, String> overrides, Equipment equipment) {
    this.values = new TreeMap<>(defaults);
    this.equipment = equipment;
    overrides.forEach(values::replace);
  }

  /** What this suite shares with the others of the run. */
  public Equipment equipment() {
    return equipment;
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

  /** A comma-separated setting whose items must be among the choices. */
  public List<String> choices(String key, List<String> choices) {
    for (String item : list(key)) {
      if (!choices.contains(item)) {
        throw new BlindsumException(key + " must be among " + choices + ", not '" + item + "'.");
      }
    }
    return list(key);
  }

  /** A comma-separated setting whose items must be whole numbers. */
  public List<Integer> integers(String key) {
    try {
      return list(key).stream().map(Integer::valueOf).toList();
    } catch (NumberFormatException e) {
      throw new BlindsumException(key + " must be whole numbers, not '" + text(key) + "'.", e);
    }
  }

  /** A setting that must be a whole number from 1 up. */
  public int positive(String key) {
    if (integer(key) < 1) {
      throw new BlindsumException(key + " must be at least 1, not " + text(key) + ".");
    }
    return integer(key);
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

  @Override
  public String toString() {
    return values.toString();
  }
}
