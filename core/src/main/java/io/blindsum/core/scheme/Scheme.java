package io.blindsum.core.scheme;

import io.blindsum.core.Option;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * A scheme that a policy can name for a summable column, found through {@link ServiceLoader}.
 * Creating one must be cheap and load no native code. Implementations are thread-safe.
 */
public interface Scheme {
  String name();

  /** Every format that this scheme has ever written. */
  List<SummandFormat> formats();

  /**
   * The format that a column with these options writes. This is called at start-up.
   *
   * @param vectorLength 0 for a column of single numbers
   * @throws io.blindsum.core.BlindsumException if the scheme cannot serve such a column, or cannot
   *     run here
   */
  SummandFormat format(Map<String, String> options, int vectorLength);

  /** The options that the scheme reads. Any that neither it nor the encoder lists is an error. */
  default List<Option<?>> options() {
    return List.of();
  }
}
