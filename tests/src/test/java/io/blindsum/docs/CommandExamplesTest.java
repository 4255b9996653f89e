package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.cli.Subcommand;
import io.blindsum.testing.Commands;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.Code;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Checks the commands, flags and benchmark settings in the docs' shell blocks and inline code. */
class CommandExamplesTest {
  private static final Pattern INVOCATION =
      Pattern.compile("(?:^|[\\s(/])blindsum ([a-z-].*?)(?: [|>&#]|\\)|$)");
  private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z0-9-]*");
  private static final Pattern SETTING = Pattern.compile("--set[ =]([a-z][\\w.-]*=)");
  private static final Set<String> ROOT_FLAGS = Set.of("--help", "--version");

  private final CommandLine blindsum = new CommandLine(CommandSpec.create().name("blindsum"));
  private final Set<String> allFlags = new HashSet<>(ROOT_FLAGS);
  private final String suites = Commands.run("bench", "--list").succeeded().out();

  CommandExamplesTest() {
    ServiceLoader.load(Subcommand.class).forEach(blindsum::addSubcommand);
    collectFlags(blindsum);
  }

  @Test
  void should_show_only_commands_and_flags_that_exist() throws IOException {
    // The command mpi is there under -Pmpi, which scripts/test gives.
    boolean hasMpi = blindsum.getSubcommands().containsKey("mpi");
    List<String> mistakes = new ArrayList<>();
    for (Page page : Page.all()) {
      List<String> lines = new ArrayList<>();
      page.blocks("sh").forEach(block -> lines.addAll(block.replace("\\\n", "").lines().toList()));
      page.nodes(Code.class).forEach(code -> lines.add(code.getLiteral()));
      for (String line : lines) {
        if (hasMpi || !(page + " " + line).matches(".*\\b(mpi|scaling)\\b.*")) {
          unknownWords(line).forEach(word -> mistakes.add(page + ": " + word + " in " + line));
        }
      }
    }

    assertThat(mistakes).isEmpty();
  }

  @Test
  void should_notice_what_does_not_exist() {
    assertThat(unknownWords("./blindsum lode a.csv")).containsExactly("lode");
    assertThat(unknownWords("bin/blindsum keys list\\|spin")).containsExactly("spin");
    assertThat(unknownWords("./blindsum query \"-- a | b\" --key id")).containsExactly("--key");
    assertThat(unknownWords("migrate --table a.b [--rush]")).containsExactly("--rush");
    assertThat(unknownWords("--rush N")).containsExactly("--rush");
    assertThat(unknownWords("./blindsum bench --set rush=1")).containsExactly("rush=");
  }

  private List<String> unknownWords(String line) {
    String text = line.replaceAll("\"[^\"]*\"", "TEXT").replace("\\|", "|");
    Matcher invocation = INVOCATION.matcher(text);
    if (invocation.find()) {
      return unknownInCommand(invocation.group(1));
    }
    if (text.contains(" ") && blindsum.getSubcommands().containsKey(text.split(" ", -1)[0])) {
      return unknownInCommand(text);
    }
    return text.startsWith("--") ? unknownOptions(text, allFlags) : List.of();
  }

  private List<String> unknownInCommand(String text) {
    List<String> unknown = new ArrayList<>();
    Set<String> flags = new HashSet<>(ROOT_FLAGS);
    CommandLine command = blindsum;
    String previous = "";
    for (String word : text.split(" +", -1)) {
      CommandLine parent = command;
      boolean needsSubcommand =
          !parent.getSubcommands().isEmpty()
              && parent.getCommandSpec().positionalParameters().isEmpty();
      if (word.matches("[a-z][a-z|-]*") && !previous.matches("--[^=]*")) {
        for (String name : word.split("\\|", -1)) {
          if (parent.getSubcommands().containsKey(name)) {
            command = parent.getSubcommands().get(name);
            flags.addAll(command.getCommandSpec().optionsMap().keySet());
          } else if (needsSubcommand) {
            unknown.add(name);
          }
        }
      }
      previous = word;
    }
    unknown.addAll(unknownOptions(text, flags));
    return unknown;
  }

  private List<String> unknownOptions(String text, Set<String> flags) {
    List<String> unknown = new ArrayList<>();
    FLAG.matcher(text).results().map(MatchResult::group).forEach(unknown::add);
    unknown.removeAll(flags);
    SETTING
        .matcher(text)
        .results()
        .map(setting -> setting.group(1))
        .filter(key -> !suites.contains(" " + key))
        .forEach(unknown::add);
    return unknown;
  }

  private void collectFlags(CommandLine command) {
    allFlags.addAll(command.getCommandSpec().optionsMap().keySet());
    command.getSubcommands().values().forEach(this::collectFlags);
  }
}
