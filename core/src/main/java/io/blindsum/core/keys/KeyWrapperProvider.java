package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import java.util.ServiceLoader;

/**
 * Makes the wrappers for one scheme of {@code key-wrapper} URIs, and is found through {@link
 * ServiceLoader}. Creating a provider must be cheap. Implementations are thread-safe.
 */
public interface KeyWrapperProvider {
  /** What its URIs have before their first colon, such as {@code vault}. */
  String scheme();

  /**
   * Makes a wrapper, without calling its service yet. No one closes a wrapper, and a session may
   * call it from a thread of its own at any time.
   *
   * @throws BlindsumException if the URI is malformed, or a setting is missing
   */
  KeyWrapper create(KeyWrapperSettings settings);
}
