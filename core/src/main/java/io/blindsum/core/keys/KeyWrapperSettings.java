package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Plugins;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * What a {@link KeyWrapperProvider} makes a wrapper from.
 *
 * @param uri the value of {@code key-wrapper}
 * @param directory what a file in the URI is relative to
 * @param environment the variables in which a service's address and credentials are found
 * @param passphrase gives a key store's password, and may prompt for it. The caller wipes the array
 */
public record KeyWrapperSettings(
    String uri, Path directory, Map<String, String> environment, Supplier<char[]> passphrase) {
  private static final String TIMEOUT = "timeout";
  private static final String DEFAULT_SECONDS = "15";
  private static final Plugins<KeyWrapperProvider> PROVIDERS =
      new Plugins<>(
          KeyWrapperProvider.class,
          KeyWrapperProvider::scheme,
          "key wrapper",
          ". aws-kms and vault need the artifact io.blindsum:blindsum-key-services");

  /**
   * Makes the wrapper, with the provider of the URI's scheme. Each call of the wrapper ends within
   * the {@link #timeout}.
   *
   * @throws BlindsumException if the URI is malformed, or a setting is missing
   */
  public KeyWrapper createWrapper() {
    KeyWrapperUri parsed = KeyWrapperUri.parse(uri);
    KeyWrapperProvider provider = PROVIDERS.named(parsed.scheme());
    Set<String> known = new TreeSet<>(provider.parameters());
    known.add(TIMEOUT);
    if (!known.containsAll(parsed.parameters().keySet())) {
      throw new BlindsumException(
          "%s: takes no parameter but %s. A password, PIN or token never goes in the URI"
              .formatted(parsed.scheme(), String.join(" and ", known)));
    }
    Duration timeout = timeout();
    try {
      return new TimedWrapper(provider.create(this), uri, timeout);
    } catch (RuntimeException e) {
      throw WrapperFailures.of("the provider of " + parsed.scheme() + ":", e);
    }
  }

  /** What the URI has between its scheme's colon and its parameters, with escapes decoded. */
  public String location() {
    return KeyWrapperUri.parse(uri).location();
  }

  /** The {@link #location} as a file. */
  public Path file() {
    try {
      return directory.resolve(location());
    } catch (InvalidPathException e) {
      throw new BlindsumException("the URI names no valid file: " + e.getReason());
    }
  }

  /** The value of one of the provider's {@linkplain KeyWrapperProvider#parameters parameters}. */
  public Optional<String> parameter(String name) {
    return Optional.ofNullable(KeyWrapperUri.parse(uri).parameters().get(name));
  }

  /** How long one call of the wrapper may take: the URI's {@code timeout}, or 15 seconds. */
  public Duration timeout() {
    String seconds = parameter(TIMEOUT).orElse(DEFAULT_SECONDS);
    if (!seconds.matches("[1-9]\\d{0,2}")) {
      throw new BlindsumException("the URI's timeout must be a number of seconds from 1 to 999");
    }
    return Duration.ofSeconds(Integer.parseInt(seconds));
  }

  /** Leaves out the environment, which holds secrets, and the URI, which may by mistake. */
  @Override
  public String toString() {
    return "KeyWrapperSettings";
  }
}
