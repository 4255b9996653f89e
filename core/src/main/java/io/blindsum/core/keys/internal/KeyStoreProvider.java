package io.blindsum.core.keys.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperProvider;
import io.blindsum.core.keys.KeyWrapperSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;

/** Reads the URIs of the form {@code SCHEME:FILE?alias=A}, whose password is the passphrase. */
abstract class KeyStoreProvider implements KeyWrapperProvider {
  private static final String ALIAS = "alias";

  /** The password is wiped after this call. */
  abstract KeyWrapper create(Path file, String alias, char[] password);

  @Override
  public final KeyWrapper create(KeyWrapperSettings settings) {
    String alias =
        settings
            .parameter(ALIAS)
            .orElseThrow(
                () ->
                    new BlindsumException(
                        "the URI must name its key, as in " + scheme() + ":FILE?alias=blindsum"));
    Path file = settings.file();
    if (!Files.isRegularFile(file)) {
      throw new BlindsumException("there is no file " + file);
    } else if (!Files.isReadable(file)) {
      throw new BlindsumException("no permission to read " + file);
    }
    char[] password = settings.passphrase().get();
    try {
      return create(file, alias, password);
    } finally {
      Arrays.fill(password, '\0');
    }
  }

  @Override
  public final Set<String> parameters() {
    return Set.of(ALIAS);
  }
}
