package io.blindsum.core.encoder.internal;

import io.blindsum.core.Option;
import io.blindsum.core.encoder.Encoder;
import io.blindsum.core.encoder.EncoderProvider;
import io.blindsum.core.scheme.AdditiveScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Provides an encoder whose only option is its radix. */
public abstract class RadixProvider implements EncoderProvider {
  private final String name;
  private final Option<Integer> radix;
  private final EncoderFactory factory;
  private final IntFunction<List<BigInteger>> entries;

  /** An encoder's constructor. */
  public interface EncoderFactory {
    <C> Encoder<C> create(AdditiveScheme<C> scheme, int radix);
  }

  protected RadixProvider(
      String name,
      Option<Integer> radix,
      EncoderFactory factory,
      IntFunction<List<BigInteger>> entries) {
    this.name = name;
    this.radix = radix;
    this.factory = factory;
    this.entries = entries;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Option<?>> options() {
    return List.of(radix);
  }

  @Override
  public List<BigInteger> entries(Map<String, String> options) {
    return entries.apply(radix.read(options));
  }

  @Override
  public <C> Encoder<C> create(AdditiveScheme<C> scheme, Map<String, String> options) {
    return factory.create(scheme, radix.read(options));
  }
}
