package io.blindsum.cli;

import java.io.IOException;
import java.util.Optional;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Opens the user's terminal, for the shell and for prompts. */
final class Terminals {
  private Terminals() {}

  /** Returns nothing unless standard input, and either output or error, is a terminal. */
  static Optional<Terminal> open() throws IOException {
    try {
      return Optional.of(
          TerminalBuilder.builder()
              .system(true)
              .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
              .graphemeCluster(false)
              .dumb(false)
              .build());
    } catch (IllegalStateException e) {
      return Optional.empty();
    }
  }

  /** Starts a reader that gives no meaning to {@code !}, a backslash or a tab. */
  static LineReaderBuilder verbatimReader(Terminal terminal) {
    return LineReaderBuilder.builder()
        .terminal(terminal)
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .variable(LineReader.DISABLE_COMPLETION, true);
  }
}
