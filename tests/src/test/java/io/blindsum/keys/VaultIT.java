package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.testing.Commands;
import io.blindsum.testing.FreePort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Vault wrapper's settings and refusals, against a real Vault. */
class VaultIT {
  private static DevVault vault;
  private static Map<String, String> root;
  private static String uri;
  private static String tlsAddress;
  private static Path certificate;
  private static Path privateKey;

  private final Keyring keyring = Keyring.generate();
  @TempDir Path directory;
  private Path file;

  @BeforeAll
  static void startVault(@TempDir Path home) throws Exception {
    makeCertificate(home);
    String listener = "127.0.0.1:" + FreePort.find();
    tlsAddress = "https://" + listener;
    vault =
        new DevVault(
            home,
            """
            listener "tcp" {
              address = "%s"
              cluster_address = "127.0.0.1:%s"
              tls_key_file = "%s"
              tls_cert_file = "%s"
              tls_client_ca_file = "%<s"
              tls_require_and_verify_client_cert = true
            }
            """
                .formatted(listener, FreePort.find(), privateKey, certificate));
    root = vault.environment(DevVault.ROOT_TOKEN);
    uri = vault.newKey("payroll");
  }

  /** One certificate is the authority's, the server's and the client's. */
  private static void makeCertificate(Path home) throws Exception {
    Path store = home.resolve("tls.p12");
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    String options = "-genkeypair -keyalg EC -alias tls -dname CN=test -ext SAN=ip:127.0.0.1";
    keytool.command().addAll(List.of(options.split(" ", -1)));
    keytool.command().addAll(List.of("-keystore", store.toString(), "-storepass", "made-up"));
    Commands.finish(keytool).succeeded();
    char[] password = "made-up".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    Path authorities = Files.createDirectory(home.resolve("authorities"));
    certificate =
        pem(authorities.resolve("tls.pem"), "CERTIFICATE", keys.getCertificate("tls").getEncoded());
    privateKey =
        pem(home.resolve("tls.key"), "PRIVATE KEY", keys.getKey("tls", password).getEncoded());
  }

  private static Path pem(Path file, String kind, byte[] bytes) throws Exception {
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes)));
  }

  @AfterAll
  static void stopVault() {
    vault.close();
  }

  @BeforeEach
  void nameFile() {
    file = directory.resolve("blindsum.keys");
  }

  private KeyWrapper wrapper(String key, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("HOME", directory.toString());
    return new KeyWrapperSettings(
            key,
            directory,
            environment,
            () -> {
              throw new AssertionError("Vault needs no passphrase");
            })
        .createWrapper();
  }

  private void assertOpens(KeyWrapper wrapper) {
    assertThat(KeyringFile.open(file, wrapper).id()).isEqualTo(keyring.id());
  }

  @Test
  void should_open_after_the_transit_key_is_rotated_and_move_to_its_new_version() throws Exception {
    KeyWrapper wrapper = wrapper(vault.newKey("rotated"), root);
    KeyringFile.create(file, keyring, wrapper);
    vault.write("transit/keys/rotated/rotate", Map.of());
    assertOpens(wrapper);

    KeyringFile.rewrap(file, wrapper, wrapper);
    vault.write("transit/keys/rotated/config", Map.of("min_decryption_version", 2));

    assertOpens(wrapper);
  }

  @Test
  void should_use_a_nested_mount_and_a_derived_key() throws Exception {
    vault.write("sys/mounts/teams/pay.roll", Map.of("type", "transit"));
    vault.write("teams/pay.roll/keys/master", Map.of("derived", true));

    KeyringFile.create(file, keyring, wrapper("vault:teams/pay.roll/master", root));

    assertOpens(wrapper("vault:teams/pay.roll/master", root));
  }

  @Test
  void should_create_no_key_for_a_misspelt_name() throws Exception {
    assertThatThrownBy(
            () -> KeyringFile.create(file, keyring, wrapper("vault:transit/payrol", root)))
        .hasMessageContainingAll("has no key payrol", "vault write -f transit/keys/payrol");
    assertThatThrownBy(
            () -> KeyringFile.create(file, keyring, wrapper("vault:transti/payroll", root)))
        .hasMessageContainingAll("Vault", "no handler for route");

    assertThat(vault.has("transit/keys/payroll")).isTrue();
    assertThat(vault.has("transit/keys/payrol")).isFalse();
    assertThat(file).doesNotExist();
  }

  @Test
  void should_write_nothing_with_a_token_that_can_only_encrypt() throws Exception {
    String token = vault.newToken("transit/encrypt/payroll");
    KeyWrapper oneWay = wrapper(uri, vault.environment(token));
    assertThatThrownBy(() -> KeyringFile.create(file, keyring, oneWay))
        .hasMessageContainingAll("Vault", "transit/decrypt/payroll", "permission denied")
        .hasMessageNotContaining(token);
    assertThat(directory).isEmptyDirectory();

    KeyWrapper passphrase = Passphrase.wrapper("words".toCharArray());
    KeyringFile.create(file, keyring, passphrase);
    byte[] before = Files.readAllBytes(file);
    assertThatThrownBy(() -> KeyringFile.rewrap(file, passphrase, oneWay))
        .hasMessageContaining("permission denied");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void should_read_with_a_token_that_can_only_decrypt() throws Exception {
    KeyringFile.create(file, keyring, wrapper(uri, root));
    byte[] before = Files.readAllBytes(file);
    KeyWrapper reader = wrapper(uri, vault.environment(vault.newToken("transit/decrypt/payroll")));

    assertOpens(reader);
    assertThatThrownBy(() -> KeyringFile.update(file, reader, Keyring::rotate))
        .hasMessageContainingAll("transit/encrypt/payroll", "permission denied");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void should_say_what_sealed_a_file_that_it_cannot_open() throws Exception {
    KeyringFile.create(file, keyring, wrapper(uri, root));
    KeyWrapper other = wrapper(vault.newKey("other"), root);

    assertThatThrownBy(() -> KeyringFile.open(file, other))
        .hasMessageContainingAll("transit/decrypt/other", "authentication failed");
    assertThatThrownBy(() -> KeyringFile.open(file, Passphrase.wrapper("words".toCharArray())))
        .hasMessageContaining("sealed by a key service (vault:), not by a passphrase");
  }

  @Test
  void should_read_the_token_file_at_each_call() throws Exception {
    KeyringFile.create(file, keyring, wrapper(uri, root));
    KeyWrapper wrapper = wrapper(uri, Map.of("VAULT_ADDR", vault.address() + "/"));
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper))
        .hasMessageContainingAll("VAULT_TOKEN", "permission denied");

    Files.writeString(directory.resolve(".vault-token"), DevVault.ROOT_TOKEN + "\n");

    assertOpens(wrapper);
  }

  @Test
  void should_check_the_servers_certificate_and_show_its_own() throws Exception {
    KeyringFile.create(file, keyring, wrapper(uri, root));
    Map<String, String> variables = new HashMap<>(root);
    variables.put("VAULT_ADDR", tlsAddress);
    variables.put("VAULT_CLIENT_CERT", certificate.toString());
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper(uri, variables)))
        .hasMessageContaining("must be set together");
    variables.put("VAULT_CLIENT_KEY", privateKey.toString());
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper(uri, variables)))
        .hasMessageContainingAll(tlsAddress, "TLS failed");

    variables.put("VAULT_CAPATH", certificate.getParent().toString());
    assertOpens(wrapper(uri, variables));
    variables.put("VAULT_CACERT_BYTES", "no certificate");
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper(uri, variables)))
        .hasMessageContaining("VAULT_CACERT_BYTES must give certificates");
    variables.put("VAULT_CACERT", certificate.toString());
    assertOpens(wrapper(uri, variables));
  }

  @Test
  void should_share_its_threads_between_wrappers() {
    KeyringFile.create(file, keyring, wrapper(uri, root));
    int threads = Thread.activeCount();

    for (int i = 0; i < 100; i++) {
      assertOpens(wrapper(uri, root));
    }

    assertThat(Thread.activeCount()).isLessThan(threads + 20);
  }
}
