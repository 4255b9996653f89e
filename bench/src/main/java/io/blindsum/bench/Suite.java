package io.blindsum.bench;

import java.util.Map;

/**
 * Measurements that belong together: a public class listed in {@code
 * META-INF/services/io.blindsum.bench.Suite}. Its constructor must do no work.
 */
public interface Suite {
  /** The name that selects it in {@code blindsum bench NAME}. */
  String name();

  /** One line on what it measures. */
  String description();

  /** Every key that {@code --set} may change, with its default. */
  Map<String, String> defaults();

  /** Measures. It throws, and reports nothing more, if what it measures gives a wrong result. */
  void run(Settings settings, Report report) throws Exception;
}
