package io.blindsum.cli.internal;

import java.io.IOException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Reference;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Opens the user's terminal, for the shell and for prompts. */
public final class Terminals {
  private Terminals() {}

  /** Whether standard input, and either output or error, is a terminal. */
  public static boolean isAvailable() {
    try {
      open().close();
      return true;
    } catch (IOException | IllegalStateException e) {
      return false;
    }
  }

  public static Terminal open() throws IOException {
    return TerminalBuilder.builder()
        .system(true)
        .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
        .graphemeCluster(false)
        .dumb(false)
        .build();
  }

  /** Builds a reader that gives no meaning to {@code !}, a backslash or a tab. */
  public static LineReader verbatimReader(Terminal terminal, LineReaderBuilder builder) {
    LineReader reader =
        builder.terminal(terminal).option(LineReader.Option.DISABLE_EVENT_EXPANSION, true).build();
    reader
        .getKeyMaps()
        .values()
        .forEach(keys -> keys.bind(new Reference(LineReader.SELF_INSERT), "\t"));
    return reader;
  }
}
