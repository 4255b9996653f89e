package io.blindsum.core.encoder;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Option;
import io.blindsum.core.scheme.AdditiveScheme;
import io.blindsum.core.scheme.SchemeColumn;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** An encoder that a policy can name, found through {@link ServiceLoader}. */
public interface EncoderProvider {
  String name();

  /** The options that the encoder reads. Any that neither it nor the scheme lists is an error. */
  default List<Option<?>> options() {
    return List.of();
  }

  /** Refuses options that are each valid but conflict, with a {@link BlindsumException}. */
  default void check(Map<String, String> options) {}

  /**
   * The values that the encoder will have encrypted for its cache, each as often as it will, when
   * it meets 64-bit numbers. A cache file may then supply those encryptions. None by default.
   */
  default List<BigInteger> entries(Map<String, String> options) {
    return List.of();
  }

  /** Builds an encoder and its cache. */
  <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options);

  /** Builds a column's encoder over a scheme. The caller closes it. */
  static <C> Encoder<C> encoderOf(SchemeColumn column, AdditiveScheme<C> scheme) {
    return named(column.spec().encoder()).create(scheme, column.spec().options());
  }

  /** Finds an installed encoder, or throws a {@link BlindsumException} that lists them. */
  static EncoderProvider named(String name) {
    return InstalledEncoders.ALL.named(name);
  }
}
