package io.blindsum.cli.internal.commands;

import io.blindsum.cli.Streams;
import io.blindsum.cli.internal.Terminals;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/**
 * The interactive shell. Statements hold plaintext, so its history stays in memory unless the user
 * names a file. Not thread-safe.
 */
final class Shell {
  private final LineReader reader;
  private final Streams streams;

  Shell(Terminal terminal, @Nullable Path history, Streams streams) throws IOException {
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .parser(Shell::parse)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     ... ");
    if (history != null) {
      if (!Files.exists(history)) {
        Files.createFile(
            history,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      builder.variable(LineReader.HISTORY_FILE, history);
    }
    this.reader = Terminals.verbatimReader(terminal, builder);
    this.streams = streams;
  }

  /** Hands each entry to the runner until the user leaves. A failure does not end the shell. */
  void run(String prompt, Consumer<CqlScript> runner) {
    streams.err().println("End a statement with ';'. Leave with 'exit' or Ctrl-D.");
    while (true) {
      try {
        String entry = reader.readLine(prompt);
        if (isExit(entry)) {
          return;
        }
        runner.accept(new CqlScript(entry));
      } catch (EndOfFileException e) {
        return;
      } catch (UserInterruptException ignored) {
        // Ctrl-C drops what has been typed.
      } catch (BlindsumException e) {
        streams.err().println("error: " + e.getMessage());
      }
    }
  }

  private static ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isExit(line) && !new CqlScript(line).isComplete()) {
      throw new EOFError(-1, -1, "The statement goes on", "");
    }
    return new DefaultParser().parse(line, cursor, ParseContext.COMPLETE);
  }

  private static boolean isExit(String entry) {
    return entry.strip().matches("(?i)(exit|quit)\\s*;?");
  }
}
