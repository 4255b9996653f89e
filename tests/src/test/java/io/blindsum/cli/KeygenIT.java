package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.policy.Policy;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeygenIT {
  @TempDir Path directory;

  @Test
  void should_create_a_config_and_a_private_keyring_in_the_working_directory() throws Exception {
    ProcessBuilder keygen = Commands.process(List.of(), "keygen").directory(directory.toFile());
    keygen.environment().put("BLINDSUM_PASSPHRASE", "from the environment");

    Outcome outcome = Commands.finish(keygen).succeeded();

    assertThat(outcome.err()).contains("lost data");
    assertThat(directory.toFile().list()).containsOnly("blindsum.conf", "blindsum.keys");
    assertThat(Files.getPosixFilePermissions(directory.resolve("blindsum.keys")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(outcome.out())
        .contains(Policy.load(directory.resolve("blindsum.conf")).keyringId().orElseThrow());
  }

  @Test
  void should_write_nothing_without_a_passphrase_or_a_terminal() throws Exception {
    ProcessBuilder keygen = Commands.process(List.of(), "keygen").directory(directory.toFile());
    keygen.environment().remove("BLINDSUM_PASSPHRASE");

    assertThat(Commands.finish(keygen).failure()).contains("BLINDSUM_PASSPHRASE");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void should_create_the_keyring_that_a_config_names_and_keep_its_text() throws IOException {
    String text = "# Mine\nblindsum { keyring = pay.keys, passphrase-file = phrase }\n";
    Path config = Files.writeString(directory.resolve("pay.conf"), text);
    Files.writeString(directory.resolve("phrase"), "open sesame");

    keygen(config).succeeded();

    Policy policy = Policy.load(config);
    assertThat(directory.resolve("pay.keys")).exists();
    assertThat(policy.keyringId()).contains(policy.openKeyring().id());
    assertThat(config).content().startsWith(text);
  }

  @Test
  void should_never_overwrite_a_keyring() throws IOException {
    Workspace workspace = Workspace.create(directory);
    byte[] before = Files.readAllBytes(workspace.keyring());

    assertThat(keygen(workspace.config()).failure()).contains("never overwritten");
    Files.delete(workspace.config());
    assertThat(keygen(workspace.config()).failure()).contains("never overwritten");

    assertThat(workspace.keyring()).hasBinaryContent(before);
  }

  @Test
  void should_not_quietly_replace_a_lost_keyring() throws IOException {
    Workspace workspace = Workspace.create(directory);
    Files.delete(workspace.keyring());

    assertThat(keygen(workspace.config()).failure()).contains("Restore");
    assertThat(workspace.keyring()).doesNotExist();
  }

  private static Outcome keygen(Path config) {
    return Commands.run("keygen", "--config=" + config);
  }
}
