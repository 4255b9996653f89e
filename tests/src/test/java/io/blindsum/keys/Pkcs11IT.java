package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.testing.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Wraps keyrings under keys that cannot leave two SoftHSM tokens. The checks run in a JVM of their
 * own, because SoftHSM finds its tokens through the environment.
 */
class Pkcs11IT {
  private static final String FIRST_PIN = "first-pin";
  private static final String SECOND_PIN = "second-pin";
  private static final Path FIRST = Path.of("first.keys");
  private static final Path SECOND = Path.of("second.keys");

  @Test
  void should_use_two_tokens_by_uri_and_through_the_library(@TempDir Path directory)
      throws Exception {
    KeyStores.newToken(directory, "first", FIRST_PIN);
    KeyStores.newToken(directory, "second", SECOND_PIN);
    ProcessBuilder checks = Commands.java(Pkcs11IT.class, List.of()).directory(directory.toFile());
    checks.environment().putAll(KeyStores.softHsm(directory));

    assertThat(Commands.finish(checks).succeeded().lines()).containsExactly("All checks ran.");
  }

  public static void main(String[] arguments) throws Exception {
    opensWhatTheLibrarySealedAndLeavesItsLogin();
    KeyStores.logOut(KeyStores.generateKey(Path.of("second.cfg"), SECOND_PIN));
    KeyringFile.create(SECOND, Keyring.generate(), wrapper("second", SECOND_PIN));
    makesManyWrappersOnManyThreads();
    refusesAWrongPinAfterARightOne();
    triesNoPinOnAnotherKindOfFile();
    namesOtherMistakes();
    triesAWrongPinOnce();
    System.out.println("All checks ran.");
  }

  private static KeyWrapper wrapper(String token, String pin) {
    return byUri("pkcs11:" + token + ".cfg?alias=blindsum", pin);
  }

  private static KeyWrapper byUri(String uri, String pin) {
    return new KeyWrapperSettings(uri, Path.of(""), Map.of(), pin::toCharArray).createWrapper();
  }

  private static void opensWhatTheLibrarySealedAndLeavesItsLogin() throws Exception {
    KeyStore store = KeyStores.generateKey(Path.of("first.cfg"), FIRST_PIN);
    assertThat(store.getKey("blindsum", null).getEncoded()).isNull();
    KeyWrapper library = KeyStoreWrapper.of(store, "blindsum", null);
    KeyringFile.create(FIRST, Keyring.generate(), library);

    KeyringFile.update(FIRST, wrapper("first", FIRST_PIN), Keyring::rotate);

    assertThat(KeyringFile.open(FIRST, library).newestVersion()).isEqualTo(2);
    KeyStores.logOut(store);
  }

  private static void makesManyWrappersOnManyThreads() {
    int providers = Security.getProviders().length;
    int threads = Thread.activeCount();
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .mapToObj(
                    i ->
                        i % 2 == 0
                            ? KeyringFile.open(FIRST, wrapper("first", FIRST_PIN))
                            : KeyringFile.open(SECOND, wrapper("second", SECOND_PIN)))
                .map(Keyring::id)
                .distinct())
        .hasSize(2);
    assertThat(Security.getProviders()).hasSize(providers);
    assertThat(Thread.activeCount())
        .isLessThan(threads + 2 * Runtime.getRuntime().availableProcessors() + 5);
  }

  private static void refusesAWrongPinAfterARightOne() {
    KeyWrapper right = wrapper("first", FIRST_PIN);
    KeyringFile.open(FIRST, right);
    assertThatThrownBy(() -> KeyringFile.open(FIRST, wrapper("first", SECOND_PIN)))
        .hasMessageContaining("wrong PIN")
        .hasMessageNotContaining(SECOND_PIN);
    assertThat(KeyringFile.open(FIRST, right).newestVersion()).isEqualTo(2);
  }

  private static void triesNoPinOnAnotherKindOfFile() {
    Path file = Path.of("passphrase.keys");
    KeyringFile.create(file, Keyring.generate(), Passphrase.wrapper("words".toCharArray()));
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper("first", "words")))
        .hasMessageContaining("sealed by a passphrase");
  }

  private static void namesOtherMistakes() throws Exception {
    assertThatThrownBy(() -> KeyringFile.open(FIRST, wrapper("second", SECOND_PIN)))
        .hasMessageContaining("does not open it");
    assertThatThrownBy(() -> KeyringFile.open(FIRST, byUri("pkcs11:first.cfg?alias=a", FIRST_PIN)))
        .hasMessageContaining("no AES key named a");
    Files.writeString(Path.of("broken.cfg"), "name = Broken\nlibrary = /no/such/library.so\n");
    assertThatThrownBy(() -> KeyringFile.open(FIRST, wrapper("broken", FIRST_PIN)))
        .hasMessageContainingAll("broken.cfg", "/no/such/library.so");
  }

  /** SoftHSM counts no attempts. But while someone is logged in, it would take any PIN. */
  private static void triesAWrongPinOnce() throws Exception {
    KeyStore store =
        KeyStore.getInstance("PKCS11", Security.getProvider("SunPKCS11").configure("first.cfg"));
    store.load(null, FIRST_PIN.toCharArray());
    assertThatThrownBy(() -> KeyringFile.open(FIRST, wrapper("first", SECOND_PIN)))
        .hasMessageContaining("will not try that PIN again");
  }
}
