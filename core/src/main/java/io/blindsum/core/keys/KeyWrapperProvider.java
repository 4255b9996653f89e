package io.blindsum.core.keys;

import io.blindsum.core.BlindsumException;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Makes the wrappers for one scheme of {@code key-wrapper} URIs, and is found through {@link
 * ServiceLoader}. Creating a provider must be cheap. Implementations are thread-safe.
 */
public interface KeyWrapperProvider {
  /** What its URIs have before their first colon, such as {@code vault}. */
  String scheme();

  /** The parameters that its URIs may have besides {@code timeout}. Any other is refused. */
  default Set<String> parameters() {
    return Set.of();
  }

  /**
   * Makes a wrapper, without calling its service yet. No one closes a wrapper, and any thread may
   * call it at any time. A call that outlasts the {@linkplain KeyWrapperSettings#timeout time-out}
   * is interrupted. Users see the text of a {@link BlindsumException}, and only the class of any
   * other.
   *
   * @throws BlindsumException if the URI is malformed, or a setting is missing
   */
  KeyWrapper create(KeyWrapperSettings settings);
}
