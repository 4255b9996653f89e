package io.blindsum.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.Passphrase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where the keyring is, and what opens it.
 *
 * @param config the file that said so, if one did
 */
record KeySource(
    @Nullable Path keyring,
    @Nullable String id,
    @Nullable Path passphraseFile,
    @Nullable String wrapperUri,
    @Nullable Path config) {
  static final String VARIABLE = "BLINDSUM_PASSPHRASE";

  KeyWrapper wrapper(Map<String, String> environment, Supplier<char[]> passphrase) {
    String uri = wrapperUri;
    if (uri != null) {
      Path directory = config == null ? Path.of("") : config.resolveSibling("");
      return PolicyKeys.at(
          "blindsum.key-wrapper",
          new KeyWrapperSettings(uri, directory, environment, passphrase)::createWrapper);
    }
    char[] given = passphrase.get();
    try {
      return Passphrase.wrapper(given);
    } finally {
      Arrays.fill(given, '\0');
    }
  }

  char[] requirePassphrase(Map<String, String> environment) {
    return passphrase(environment)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "No passphrase for %s: set %s or blindsum.passphrase-file"
                        .formatted(keyring, VARIABLE)));
  }

  Optional<char[]> passphrase(Map<String, String> environment) {
    String given = environment.get(VARIABLE);
    if (given != null && !given.isEmpty()) {
      return Optional.of(given.toCharArray());
    }
    return Optional.ofNullable(passphraseFile).map(KeySource::read);
  }

  private static char[] read(Path file) {
    byte[] bytes = new byte[0];
    try {
      bytes = Files.readAllBytes(file);
      // Strict, because replacing bad bytes would turn a random passphrase into a weak one.
      CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      int end = text.limit();
      while (end > 0 && (text.get(end - 1) == '\n' || text.get(end - 1) == '\r')) {
        end--;
      }
      if (end == 0) {
        throw new BlindsumException("blindsum.passphrase-file: " + file + " is empty");
      }
      char[] passphrase = Arrays.copyOf(text.array(), end);
      Arrays.fill(text.array(), '\0');
      return passphrase;
    } catch (CharacterCodingException e) {
      throw new BlindsumException("blindsum.passphrase-file: " + file + " is not UTF-8 text");
    } catch (IOException e) {
      throw new BlindsumException("blindsum.passphrase-file: cannot read " + file, e);
    } finally {
      Arrays.fill(bytes, (byte) 0);
    }
  }
}
