package io.blindsum.core.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringFileTest {
  private static KeyWrapper wrapper;

  private final Keyring keyring = Keyring.generate();
  @TempDir Path directory;

  @BeforeAll
  static void makeWrapper() throws Exception {
    wrapper = TestWrappers.pkcs12(1);
  }

  private Path created() {
    Path file = directory.resolve("blindsum.keys");
    KeyringFile.create(file, keyring, wrapper);
    return file;
  }

  private static byte[] secret(Keyring keyring, int version) {
    return keyring.version(version).orElseThrow().deriveSecret("test", new byte[0]);
  }

  @Test
  void should_be_private_and_never_overwritten() throws IOException {
    Path file = created();
    assertThatThrownBy(() -> KeyringFile.create(file, Keyring.generate(), wrapper))
        .hasMessageContaining("never overwritten");
    assertThat(directory.toFile().list()).containsExactly("blindsum.keys");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(secret(KeyringFile.open(file, wrapper), 1)).isEqualTo(secret(keyring, 1));
  }

  @Test
  void should_change_the_passphrase_and_keep_the_keys() throws IOException {
    Path file = created();
    KeyWrapper old = Passphrase.wrapper("öld".toCharArray());
    KeyWrapper fresh = Passphrase.wrapper("new".toCharArray());
    KeyringFile.rewrap(file, wrapper, old);
    KeyringFile.rewrap(file, old, fresh);
    assertThat(secret(KeyringFile.open(file, fresh), 1)).isEqualTo(secret(keyring, 1));
    assertThatThrownBy(() -> KeyringFile.open(file, old))
        .hasMessageContainingAll(file.toString(), "wrong passphrase");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void should_tell_the_ways_of_failing_apart() throws Exception {
    Path file = created();
    assertThatThrownBy(() -> KeyringFile.open(file, TestWrappers.pkcs12(2)))
        .hasMessageContaining("does not open it");
    assertThatThrownBy(() -> KeyringFile.open(file, Passphrase.wrapper(TestWrappers.PASSWORD)))
        .hasMessageContaining("not by a passphrase");
    assertThatThrownBy(() -> KeyringFile.open(directory.resolve("none"), wrapper))
        .hasMessageContaining("no such file");
    Files.write(file, new byte[1], StandardOpenOption.APPEND);
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper)).hasMessageContaining("damaged");
    Files.writeString(file, "blindsum { keyring = here }");
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper))
        .hasMessageContaining("not a Blindsum keyring");
    assertThatThrownBy(() -> Passphrase.wrapper(new char[0])).hasMessageContaining("empty");
    assertThatThrownBy(
            () -> KeyStoreWrapper.of(TestWrappers.pkcs12Store(1), "other", TestWrappers.PASSWORD))
        .hasMessageContaining("no AES key named other");
  }

  @Test
  void should_refuse_a_passphrase_whose_characters_were_lost_in_decoding() {
    // What the JVM makes of the environment under LANG=C.
    char[] undecoded = new String("пароль".getBytes(UTF_8), US_ASCII).toCharArray();
    char[] halfOfPair = {'a', Character.MIN_HIGH_SURROGATE};
    for (char[] passphrase : List.of(undecoded, halfOfPair)) {
      assertThatThrownBy(() -> Passphrase.wrapper(passphrase))
          .isInstanceOf(BlindsumException.class)
          .hasMessageContaining("UTF-8 locale");
    }

    KeyWrapper whole = Passphrase.wrapper("пароль 🔑".toCharArray());
    assertThat(whole.unwrap(whole.wrap(new byte[32]))).isEqualTo(new byte[32]);
  }

  @Test
  void should_lose_no_key_to_updates_from_many_threads() {
    Path file = created();
    List<Keyring> results =
        IntStream.range(0, 16)
            .parallel()
            .mapToObj(i -> KeyringFile.update(file, wrapper, Keyring::rotate))
            .toList();
    Keyring stored = KeyringFile.open(file, wrapper);
    assertThat(stored.versions()).hasSize(17);
    assertThat(results)
        .allMatch(
            result ->
                Arrays.equals(
                    secret(result, result.newestVersion()),
                    secret(stored, result.newestVersion())));
  }

  @Test
  void should_refuse_an_update_that_drops_or_replaces_a_key() {
    Path file = created();
    KeyringFile.update(file, wrapper, Keyring::rotate);
    for (Keyring stale : List.of(keyring, keyring.rotate(), Keyring.generate().rotate())) {
      assertThatThrownBy(() -> KeyringFile.update(file, wrapper, current -> stale))
          .hasMessageContaining("would lose");
    }
  }

  @Test
  void should_keep_the_old_file_if_the_new_wrapper_cannot_unwrap() {
    Path file = created();
    KeyWrapper lossy =
        new KeyWrapper() {
          @Override
          public byte[] wrap(byte[] key) {
            return new byte[32];
          }

          @Override
          public byte[] unwrap(byte[] wrapped) {
            return wrapped;
          }
        };
    assertThatThrownBy(() -> KeyringFile.rewrap(file, wrapper, lossy))
        .isInstanceOf(BlindsumException.class);
    assertThat(KeyringFile.open(file, wrapper).id()).isEqualTo(keyring.id());
  }

  @Test
  void should_update_the_target_of_a_symbolic_link() throws IOException {
    Path file = created();
    KeyringFile.update(
        Files.createSymbolicLink(directory.resolve("link"), file), wrapper, Keyring::rotate);
    assertThat(KeyringFile.open(file, wrapper).newestVersion()).isEqualTo(2);
  }

  @Test
  void should_archive_a_version_before_retiring_it() {
    Path file = created();
    assertThatThrownBy(() -> KeyringFile.retire(file, wrapper, 1))
        .hasMessageContaining("older than the active");
    KeyringFile.update(file, wrapper, current -> current.rotate().activate());
    Path archive = KeyringFile.retire(file, wrapper, 1);
    assertThat(KeyringFile.open(file, wrapper).versions())
        .extracting(KeyVersion::number)
        .containsExactly(2);
    assertThat(secret(KeyringFile.open(archive, wrapper), 1)).isEqualTo(secret(keyring, 1));
  }

  @Test
  void should_not_retire_onto_the_archive_of_another_keyring() {
    Path file = created();
    KeyringFile.update(file, wrapper, current -> current.rotate().activate());
    KeyringFile.create(directory.resolve("blindsum.keys.retired-1"), Keyring.generate(), wrapper);
    assertThatThrownBy(() -> KeyringFile.retire(file, wrapper, 1))
        .hasMessageContaining("another key");
    assertThat(KeyringFile.open(file, wrapper).versions()).hasSize(2);
  }

  @Test
  void should_lock_the_first_release_out_only_once_a_version_has_format_2() throws IOException {
    Path file = directory.resolve("old.keys");
    KeyringFile.create(file, FirstRelease.keyring(), wrapper);
    KeyringFile.rewrap(file, wrapper, wrapper);
    assertThat(Files.readAllBytes(file)[8]).isEqualTo((byte) 1);

    KeyringFile.update(file, wrapper, Keyring::rotate);

    assertThat(Files.readAllBytes(file)[8]).isEqualTo((byte) 2);
    assertThat(KeyringFile.open(file, wrapper).versions())
        .extracting(KeyVersion::cellFormat)
        .containsExactly(1, 2);
  }

  @Test
  void should_archive_a_version_before_narrowing_it() {
    Path file = created();
    KeyringFile.update(file, wrapper, current -> current.rotate().activate());
    assertThatThrownBy(() -> KeyringFile.update(file, wrapper, current -> current.narrow(1)))
        .hasMessageContaining("would lose");

    Path archive = KeyringFile.narrow(file, wrapper, 1);

    assertThat(KeyringFile.open(file, wrapper).versions())
        .extracting(KeyVersion::isEqualityOnly)
        .containsExactly(true, false);
    assertThat(KeyringFile.retire(file, wrapper, 1)).isEqualTo(archive);
    assertThat(KeyringFile.open(archive, wrapper).versions()).noneMatch(KeyVersion::isEqualityOnly);
  }
}
