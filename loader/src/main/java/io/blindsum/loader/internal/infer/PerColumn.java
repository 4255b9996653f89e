package io.blindsum.loader.internal.infer;

import io.blindsum.core.BlindsumException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A setting that is given by column name, or under {@link #ALL} for the columns not named. */
public record PerColumn<T>(Map<String, T> values) {
  public static final String ALL = "*";

  public PerColumn {
    values = Map.copyOf(values);
  }

  public @Nullable T get(String column) {
    return values.containsKey(column) ? values.get(column) : values.get(ALL);
  }

  /** The same settings under other names. */
  public PerColumn<T> renamed(UnaryOperator<String> names) {
    Map<String, T> renamed = new HashMap<>();
    values.forEach(
        (name, value) -> {
          String column = name.equals(ALL) ? ALL : names.apply(name);
          T other = renamed.put(column, value);
          if (other != null && !other.equals(value)) {
            throw new BlindsumException(
                "An option names column " + column + " twice, with different values");
          }
        });
    return new PerColumn<>(renamed);
  }
}
