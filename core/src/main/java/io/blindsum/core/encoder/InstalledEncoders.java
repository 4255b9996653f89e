package io.blindsum.core.encoder;

import io.blindsum.core.internal.Plugins;

/** The encoders on the class path. */
final class InstalledEncoders {
  static final Plugins<EncoderProvider> ALL =
      new Plugins<>(EncoderProvider.class, EncoderProvider::name, "encoder", "");

  private InstalledEncoders() {}
}
