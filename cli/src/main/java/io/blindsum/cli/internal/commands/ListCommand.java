package io.blindsum.cli.internal.commands;

import io.blindsum.cli.ConfigOptions;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.KeyringCheck;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "list",
    description = "Show the keyring's id and its key versions.",
    footer = {"%nExample:", "  blindsum keys list"})
final class ListCommand extends AbstractCommand {
  private static final String ROW = "%7s  %-20s  %6s  %s%n";

  @Mixin private ConfigOptions config = new ConfigOptions();

  @Override
  protected void run() {
    Keyring keyring = config.keyring();
    PrintWriter out = streams.out();
    out.println(
        (keyring.isWriter()
                ? "Writer keyring "
                : keyring.isReader() ? "Reader keyring " : "Keyring ")
            + keyring.id());
    out.printf(ROW, "version", "created", "format", "state");
    for (KeyVersion version : keyring.versions()) {
      out.printf(
          ROW,
          version.number(),
          version.created(),
          version.cellFormat(),
          version.isEqualityOnly()
              ? "equality only"
              : state(version.number(), keyring.activeVersion()));
    }
    KeyringCheck.formatNote(keyring).ifPresent(out::println);
  }

  private static String state(int version, int active) {
    if (version == active) {
      return "active";
    }
    return version < active ? "old" : "pending";
  }
}
