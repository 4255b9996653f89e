package io.blindsum.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  @TempDir Path directory;

  @Test
  void should_run_the_demo_and_leave_nothing_behind() throws Exception {
    ProcessBuilder demo =
        new ProcessBuilder(Commands.LAUNCHER.toString(), "demo").directory(directory.toFile());
    demo.environment().put("BLINDSUM_JAVA_OPTS", "-Djava.io.tmpdir=.");

    Outcome outcome = Commands.finish(demo).succeeded();

    // The row count and the sum of p_size, as the TPC-H generator gives them.
    assertThat(outcome.out())
        .containsPattern("0x[0-9a-f]{40}")
        .containsPattern("SELECT .*blindsum_add.* FROM tpch.part")
        .containsPattern("sum\\(p_size\\) +\\| +50511 \\| +50511")
        .containsPattern("count\\(\\*\\) +\\| +2000 \\| +2000");
    assertThat(directory).isDirectoryNotContaining("glob:**/blindsum*");
  }

  @Test
  void should_work_through_a_link_and_build_nothing_twice() throws Exception {
    Path link = Files.createSymbolicLink(directory.resolve("a link"), Commands.LAUNCHER);
    ProcessBuilder version =
        new ProcessBuilder(link.toString(), "--version").directory(directory.toFile());
    version.environment().put("BLINDSUM_JAVA_OPTS", "-XshowSettings:properties");
    Commands.finish(version).succeeded();

    Outcome again = Commands.finish(version).succeeded();

    assertThat(again.out()).containsPattern("^blindsum [0-9]");
    assertThat(again.err())
        .doesNotContain("Building")
        .contains("blindsum.launcher = " + Commands.LAUNCHER.toRealPath());
  }

  @Test
  void should_build_the_key_services_when_an_argument_or_the_config_names_one() throws Exception {
    assertThat(failureOf("keygen", "--key-wrapper", "vault:no-mount")).contains("vault:MOUNT/KEY");

    Path config = directory.resolve("other.conf");
    Files.writeString(config, "blindsum { keyring = a.keys, key-wrapper = \"aws-kms://no-arn\" }");
    assertThat(failureOf("keygen", "--config", "other.conf")).contains("arn:aws:kms:REGION");

    Files.writeString(directory.resolve("blindsum.conf"), "include \"other.conf\"");
    assertThat(failureOf("keygen")).contains("io.blindsum:blindsum-key-services");
  }

  private String failureOf(String... arguments) throws Exception {
    ProcessBuilder launcher = new ProcessBuilder(Commands.LAUNCHER.toString());
    launcher.command().addAll(List.of(arguments));
    Outcome outcome = Commands.finish(launcher.directory(directory.toFile()));
    assertThat(outcome.status()).as(outcome.err()).isEqualTo(1);
    return outcome.err();
  }

  @Test
  void should_print_the_command_for_packages_that_it_may_not_install() throws Exception {
    Path list =
        Files.writeString(directory.resolve("list"), "# A comment\nother-shell|bash\nnot-here\n");
    ProcessBuilder prepare =
        new ProcessBuilder(
            "bash",
            "-c",
            "source \"$0\" && prepare_system \"$1\"",
            Commands.LAUNCHER.resolveSibling("scripts/system.sh").toString(),
            list.toString());
    prepare.environment().put("BLINDSUM_INSTALL", "no");

    assertThat(Commands.finish(prepare).failure())
        .containsPattern("apt-get install -y .*not-here$")
        .doesNotContain("other-shell");
  }
}
