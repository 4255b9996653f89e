package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link LifeCycle} under each kind of wrapper, with moto, Vault and SoftHSM. */
class KeyServicesIT {
  private static final String PKCS11 = "pkcs11:token.cfg?alias=blindsum";
  private static final String PKCS12 = "pkcs12:my keys.p12?alias=blindsum";

  private static Moto moto;
  private static DevVault vault;
  private static String vaultKey;
  private static String vaultToken;
  private static String keyspace;

  @TempDir Path directory;

  @BeforeAll
  static void startServices(@TempDir Path motoHome, @TempDir Path vaultHome) throws Exception {
    moto = new Moto(motoHome);
    vault = new DevVault(vaultHome, "");
    vaultKey = vault.newKey("payroll");
    vaultToken = vault.newToken("transit/encrypt/payroll", "transit/decrypt/payroll");
    keyspace = SharedNode.newKeyspace();
  }

  @AfterAll
  static void stopServices() {
    moto.close();
    vault.close();
  }

  @Test
  void should_live_under_aws_kms_and_move_to_vault() throws Exception {
    live("aws", moto.newKey(), vaultKey);
  }

  @Test
  void should_live_under_vault_and_move_to_a_token() throws Exception {
    KeyStores.newToken(directory, "token", LifeCycle.NEXT_SECRET);
    live("vault", vaultKey, PKCS11);
  }

  @Test
  void should_live_under_a_token_and_move_to_a_passphrase() throws Exception {
    KeyStores.newToken(directory, "token", LifeCycle.SECRET);
    live("hsm", PKCS11, "passphrase");
  }

  @Test
  void should_live_under_a_key_store_and_move_to_an_alias_in_aws_kms() throws Exception {
    KeyStores.pkcs12(directory.resolve("my keys.p12"), LifeCycle.SECRET);
    live("store", PKCS12, moto.newAlias("team/payroll"));
  }

  @Test
  void should_take_a_web_identity_as_on_kubernetes_and_say_when_there_is_none() throws Exception {
    String[] keygen = {"keygen", "--key-wrapper", moto.newKey()};
    Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost\n");
    ProcessBuilder process =
        withServices(Commands.process(List.of("-Djdk.net.hosts.file=" + hosts), keygen));
    Map<String, String> environment = process.directory(directory.toFile()).environment();
    environment.keySet().removeAll(List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
    assertThat(Commands.finish(process).failure()).contains("no credentials for AWS KMS");
    assertThat(directory).isDirectoryNotContaining("glob:**/blindsum*");

    Path identity = Files.writeString(directory.resolve("identity"), "made-up-identity");
    environment.put("AWS_WEB_IDENTITY_TOKEN_FILE", identity.toString());
    environment.put("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/payroll");

    assertThat(Commands.finish(process).succeeded().out()).contains("Created the keyring");
  }

  private void live(String table, String first, String next) throws Exception {
    ProcessBuilder life =
        Commands.java(
            LifeCycle.class,
            List.of("-Dblindsum.test.port=" + SharedNode.address().getPort()),
            directory.toString(),
            keyspace + "." + table,
            first,
            next);

    Outcome outcome = Commands.finish(withServices(life)).succeeded();

    assertThat(outcome.lines()).endsWith("The life cycle ended.");
  }

  private ProcessBuilder withServices(ProcessBuilder process) throws Exception {
    Map<String, String> environment = process.environment();
    environment.keySet().removeIf(name -> name.matches("AWS_.*|VAULT_.*|BLINDSUM_.*PASSPHRASE"));
    environment.put("HOME", directory.toString());
    environment.put("AWS_ENDPOINT_URL", moto.address());
    // With no region, the SDK takes a web identity to AWS itself, whatever the endpoint.
    environment.put("AWS_REGION", "us-west-1");
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_ACCESS_KEY_ID", "made-up-id");
    environment.put("AWS_SECRET_ACCESS_KEY", "made-up-secret");
    environment.putAll(vault.environment(vaultToken));
    environment.putAll(KeyStores.softHsm(directory));
    return process;
  }
}
