package io.blindsum.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the keyring and its passphrase are. */
record KeySource(@Nullable Path keyring, @Nullable String id, @Nullable Path passphraseFile) {
  static final String VARIABLE = "BLINDSUM_PASSPHRASE";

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
