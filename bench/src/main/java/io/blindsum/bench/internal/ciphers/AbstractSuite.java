package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Suite;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A suite that states its settings as {@code --set} takes them, with white space between. */
public abstract class AbstractSuite implements Suite {
  private final String name;
  private final String description;
  private final String defaults;
  private final String quickDefaults;

  protected AbstractSuite(String name, String description, String defaults, String quickDefaults) {
    this.name = name;
    this.description = description;
    this.defaults = defaults;
    this.quickDefaults = quickDefaults;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public final Map<String, String> defaults() {
    return parse(defaults);
  }

  @Override
  public final Map<String, String> quickDefaults() {
    return parse(quickDefaults);
  }

  private static Map<String, String> parse(String settings) {
    return Stream.of(settings.split("\\s+"))
        .map(setting -> setting.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
