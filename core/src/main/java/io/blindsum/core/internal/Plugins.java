package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;

/** The plug-ins of one kind on the class path, by name. Thread-safe. */
public final class Plugins<T> {
  private final String kind;
  private final String hint;
  private final Lazy<Map<String, T>> found;

  /** The kind and the hint are for the message about an unknown name. */
  public Plugins(Class<T> type, Function<T, String> naming, String kind, String hint) {
    this.kind = kind;
    this.hint = hint;
    this.found = new Lazy<>(() -> load(type, naming));
  }

  public T named(String name) {
    T plugin = found.get().get(name);
    if (plugin == null) {
      throw new BlindsumException(
          "unknown %s '%s'; the installed ones are %s%s"
              .formatted(kind, name, String.join(", ", found.get().keySet()), hint));
    }
    return plugin;
  }

  public Collection<T> all() {
    return found.get().values();
  }

  private static <T> Map<String, T> load(Class<T> type, Function<T, String> naming) {
    Map<String, T> found = new TreeMap<>();
    // An application server's plug-ins are visible only to the context loader, and ours may not be.
    for (ServiceLoader<T> loader :
        List.of(ServiceLoader.load(type, type.getClassLoader()), ServiceLoader.load(type))) {
      for (T plugin : loader) {
        T earlier = found.putIfAbsent(naming.apply(plugin), plugin);
        if (earlier != null && earlier.getClass() != plugin.getClass()) {
          throw new BlindsumException(
              "%s and %s both take the name '%s'"
                  .formatted(
                      earlier.getClass().getName(),
                      plugin.getClass().getName(),
                      naming.apply(plugin)));
        }
      }
    }
    return found;
  }
}
