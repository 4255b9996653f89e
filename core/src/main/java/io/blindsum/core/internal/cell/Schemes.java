package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.internal.Lazy;
import io.blindsum.core.internal.Plugins;
import io.blindsum.core.scheme.Scheme;
import io.blindsum.core.scheme.SummandFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The schemes on the class path, and their formats. Thread-safe. */
public final class Schemes {
  private static final String HINT = " (ckks and bgv need blindsum-jni-seal on the class path)";
  private static final Plugins<Scheme> SCHEMES =
      new Plugins<>(Scheme.class, Scheme::name, "scheme", HINT);
  private static final Lazy<Map<Integer, SummandFormat>> FORMATS =
      new Lazy<>(Schemes::indexFormats);

  private Schemes() {}

  static Scheme named(String name) {
    return SCHEMES.named(name);
  }

  /** The format of the cells with this kind in their header. */
  public static SummandFormat format(int kind) {
    SummandFormat format = FORMATS.get().get(kind);
    if (format == null) {
      throw new BlindsumException("no installed scheme reads cells of kind " + kind + HINT);
    }
    return format;
  }

  /** The name of the scheme that writes cells of this kind. */
  public static String nameOf(int kind) {
    SummandFormat format = format(kind);
    return SCHEMES.all().stream()
        .filter(scheme -> scheme.formats().stream().anyMatch(each -> each.kind() == format.kind()))
        .findFirst()
        .orElseThrow()
        .name();
  }

  /** The kinds of the cells that fold in one way. */
  public static List<Integer> kindsOf(Folding.Operation operation) {
    return FORMATS.get().keySet().stream()
        .filter(kind -> format(kind).operation() == operation)
        .toList();
  }

  private static Map<Integer, SummandFormat> indexFormats() {
    Map<Integer, SummandFormat> formats = new HashMap<>();
    for (Scheme scheme : SCHEMES.all()) {
      for (SummandFormat format : scheme.formats()) {
        if (format.kind() <= CellHeader.EQUALITY || formats.put(format.kind(), format) != null) {
          throw new BlindsumException(
              "scheme %s claims cell kind %d, which is taken"
                  .formatted(scheme.name(), format.kind()));
        }
      }
    }
    return formats;
  }
}
