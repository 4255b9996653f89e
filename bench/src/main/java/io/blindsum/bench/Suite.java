package io.blindsum.bench;

import java.util.List;
import java.util.Map;

/**
 * Measurements that belong together: a public class listed in {@code
 * META-INF/services/io.blindsum.bench.Suite}, whose order a profile follows. Its constructor must
 * do no work.
 */
public interface Suite {
  /** The name that selects it in {@code blindsum bench NAME}. It has no full stop. */
  String name();

  /** One line on what it measures. */
  String description();

  /** Every key that {@code --set} may change, with its value in the full profile. */
  Map<String, String> defaults();

  /** The settings that differ in the quick profile. */
  default Map<String, String> quickDefaults() {
    return Map.of();
  }

  /** The plots to draw from its figures. One that finds no figure is left out. */
  default List<Plot> plots() {
    return List.of();
  }

  /** Whether it runs only by name and alone, and prints its figures with no heading or prefix. */
  default boolean standsAlone() {
    return false;
  }

  /** Measures. It throws, and reports nothing more, if what it measures gives a wrong result. */
  void run(Settings settings, Report report) throws Exception;
}
