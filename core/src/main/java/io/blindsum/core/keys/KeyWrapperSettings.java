package io.blindsum.core.keys;

import io.blindsum.core.internal.Plugins;
import java.nio.file.Path;
import java.util.Map;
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
  private static final Plugins<KeyWrapperProvider> PROVIDERS =
      new Plugins<>(KeyWrapperProvider.class, KeyWrapperProvider::scheme, "key wrapper", "");

  /** Makes the wrapper, with the provider of the URI's scheme. */
  public KeyWrapper createWrapper() {
    return PROVIDERS.named(uri.substring(0, Math.max(0, uri.indexOf(':')))).create(this);
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return uri;
  }
}
