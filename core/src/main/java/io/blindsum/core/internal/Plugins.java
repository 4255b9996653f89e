package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.Scheme;
import io.blindsum.core.scheme.SummandFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;

/** The schemes and encoders on the class path. Thread-safe. */
public final class Plugins {
  private static final Lazy<Map<String, Scheme>> SCHEMES =
      new Lazy<>(() -> load(Scheme.class, Scheme::name));
  private static final Lazy<Map<String, EncoderProvider>> ENCODERS =
      new Lazy<>(() -> load(EncoderProvider.class, EncoderProvider::name));
  private static final Lazy<Map<Integer, SummandFormat>> FORMATS =
      new Lazy<>(Plugins::indexFormats);
  private static final String LATTICE_HINT =
      "ckks and bgv need blindsum-jni-seal on the class path";

  private Plugins() {}

  public static Scheme scheme(String name) {
    Scheme scheme = SCHEMES.get().get(name);
    if (scheme == null) {
      throw new BlindsumException(
          "unknown scheme '"
              + name
              + "'; the installed ones are "
              + String.join(", ", SCHEMES.get().keySet())
              + " ("
              + LATTICE_HINT
              + ")");
    }
    return scheme;
  }

  public static EncoderProvider encoder(String name) {
    EncoderProvider encoder = ENCODERS.get().get(name);
    if (encoder == null) {
      throw new BlindsumException(
          "unknown encoder '"
              + name
              + "'; the installed ones are "
              + String.join(", ", ENCODERS.get().keySet()));
    }
    return encoder;
  }

  public static SummandFormat format(int kind) {
    SummandFormat format = FORMATS.get().get(kind);
    if (format == null) {
      throw new BlindsumException(
          "no installed scheme reads cells of kind " + kind + " (" + LATTICE_HINT + ")");
    }
    return format;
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
              earlier.getClass().getName()
                  + " and "
                  + plugin.getClass().getName()
                  + " both take the name '"
                  + naming.apply(plugin)
                  + "'");
        }
      }
    }
    return found;
  }

  private static Map<Integer, SummandFormat> indexFormats() {
    Map<Integer, SummandFormat> formats = new HashMap<>();
    for (Scheme scheme : SCHEMES.get().values()) {
      for (SummandFormat format : scheme.formats()) {
        if (format.kind() <= CellHeader.EQUALITY || formats.put(format.kind(), format) != null) {
          throw new BlindsumException(
              "scheme "
                  + scheme.name()
                  + " claims cell kind "
                  + format.kind()
                  + ", which is taken");
        }
      }
    }
    return formats;
  }
}
