package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves a keyring and its archive between a passphrase and a PKCS#12 file. */
class RewrapIT {
  private static final String STORE = "pkcs12:keys.p12?alias=blindsum";
  private static final String PASSWORD = "battery staple";

  @TempDir Path directory;
  private Workspace workspace;
  private KeyWrapper passphrase;
  private KeyWrapper store;
  private Path archive;

  @BeforeEach
  void generateKeys() throws Exception {
    workspace = Workspace.create(directory);
    passphrase = Policy.load(workspace.config()).keyWrapper();
    KeyringFile.update(workspace.keyring(), passphrase, keyring -> keyring.rotate().activate());
    archive = KeyringFile.retire(workspace.keyring(), passphrase, 1);
    store =
        KeyStoreWrapper.of(
            KeyStores.pkcs12(directory.resolve("keys.p12"), PASSWORD),
            "blindsum",
            PASSWORD.toCharArray());
  }

  private Outcome rewrap(String target, String secret) {
    return workspace.runWithoutContact(
        "keys",
        "rewrap",
        "--to",
        target,
        "--new-passphrase-file=" + workspace.write("next", secret));
  }

  private void assertSealedBy(KeyWrapper wrapper, String target) {
    assertThat(KeyringFile.open(workspace.keyring(), wrapper).versions()).hasSize(1);
    assertThat(KeyringFile.open(archive, wrapper).versions()).hasSize(2);
    assertThat(Policy.load(workspace.config()).keyWrapperUri().orElse("passphrase"))
        .isEqualTo(target);
  }

  @Test
  void should_move_there_and_back_and_leave_the_config_as_it_was() throws Exception {
    workspace.configure("blindsum.plain-tables += \"shop.products\" # kept");
    String config = Files.readString(workspace.config());

    assertThat(rewrap(STORE, PASSWORD).succeeded().err()).contains("passphrase-file");
    assertSealedBy(store, STORE);
    assertThat(workspace.runWithoutContact("keys", "list").failure()).contains("wrong password");
    workspace.write("passphrase", PASSWORD);
    assertThat(workspace.runWithoutContact("keys", "passphrase").failure())
        .contains("keys rewrap --to passphrase");

    rewrap("passphrase", "other words").succeeded();
    assertSealedBy(Passphrase.wrapper("other words".toCharArray()), "passphrase");
    assertThat(workspace.config()).content().isEqualToIgnoringWhitespace(config);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void should_finish_a_run_that_stopped_after_some_files_and_then_do_no_harm(int moved) {
    for (Path file : List.of(archive, workspace.keyring()).subList(0, moved)) {
      KeyringFile.rewrap(file, passphrase, store);
    }

    for (int run = 0; run < 2; run++) {
      rewrap(STORE, PASSWORD).succeeded();
      assertSealedBy(store, STORE);
    }
  }

  @Test
  void should_change_nothing_if_an_archive_would_be_left_behind() {
    Path stranger = directory.resolve("blindsum.keys.retired-7");
    KeyringFile.create(stranger, Keyring.generate(), Passphrase.wrapper("older".toCharArray()));

    assertThat(rewrap(STORE, PASSWORD).failure())
        .contains("retired-7", "wrong passphrase", "With the new wrapper", "Nothing was changed");
    assertSealedBy(passphrase, "passphrase");
  }

  @Test
  void should_change_nothing_if_the_target_is_unusable() {
    assertThat(rewrap(STORE, "wrong").failure()).contains("wrong password");
    assertThat(rewrap(STORE + "&password=hunter2", PASSWORD).failure()).doesNotContain("hunter2");
    assertThat(rewrap("pkcs12:keys.p12?alias=other", PASSWORD).failure()).contains("no AES key");
    assertSealedBy(passphrase, "passphrase");
  }

  @Test
  void should_say_what_to_change_in_a_config_that_it_cannot_change() {
    rewrap(STORE, PASSWORD).succeeded();
    workspace.write("passphrase", PASSWORD);
    workspace.write("shared.conf", "blindsum.key-wrapper = \"" + STORE + "\"");
    workspace.configure("include \"shared.conf\"");

    assertThat(rewrap("passphrase", PASSWORD).failure())
        .contains("The keyring has moved", "remove blindsum.key-wrapper", "includes");
    assertThat(workspace.runWithoutContact("keys", "list").failure())
        .contains("sealed by a passphrase");

    workspace.write("shared.conf", "");
    assertSealedBy(Policy.load(workspace.config()).keyWrapper(), "passphrase");
  }

  @Test
  void should_take_a_wrapper_only_for_a_new_config() {
    Outcome outcome = workspace.runWithoutContact("keygen", "--key-wrapper", STORE);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("set key-wrapper in it");
  }
}
