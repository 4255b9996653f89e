package io.blindsum.cli.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.internal.Terminals;
import io.blindsum.cli.internal.commands.StatementRunner.OutputFormat;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlScript;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum query}: runs CQL from an argument, from standard input or in a shell. */
@Command(
    name = "query",
    description = {
      "Run CQL statements, or open a shell.",
      "Statements are separated by ';', and the first that fails ends the run."
    },
    footer = {
      "%nExamples:",
      "  blindsum query \"SELECT sum(total) FROM shop.orders\"",
      "  blindsum query --format csv < report.cql > report.csv"
    })
public final class QueryCommand extends AbstractCommand {
  // A plain session cannot know that cells are large, and a default page of those floods a node.
  private static final int RAW_PAGE_SIZE = 100;
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

  @Mixin private ConnectionOptions connection = new ConnectionOptions();
  @Mixin private AggregationOption aggregation = new AggregationOption();

  @Parameters(
      arity = "0..1",
      paramLabel = "CQL",
      description = "Default: a shell on a terminal, and otherwise standard input.")
  private @Nullable String cql;

  @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
  private OutputFormat format = OutputFormat.TABLE;

  @Mixin private FormulaOption formulas = new FormulaOption();

  @Option(
      names = "--raw",
      description = "Show what the server holds. Nothing is encrypted, decrypted or checked.")
  private boolean raw;

  @Option(
      names = "--history",
      paramLabel = "FILE",
      description = "Keep the shell's history in a file. It will hold the values that you type.")
  private @Nullable Path history;

  @Override
  protected void run() throws IOException {
    if (raw && aggregation.isGiven()) {
      throw streams.usageError("--aggregation does not apply to --raw.");
    }
    if (cql == null && streams.ownsProcess() && Terminals.isAvailable()) {
      runShell();
    } else {
      List<String> statements = new CqlScript(cql == null ? readInput() : cql).statements();
      try (CqlSession session = open()) {
        runner(session).run(statements);
      }
    }
  }

  private void runShell() throws IOException {
    try (CqlSession session = open();
        Terminal terminal = Terminals.open()) {
      StatementRunner runner = runner(session);
      new Shell(terminal, history, streams)
          .run(raw ? "     raw> " : "blindsum> ", script -> runner.run(script.statements()));
    }
  }

  private CqlSession open() {
    return raw
        ? connection.openPlain()
        : connection.openEncrypted(aggregation.applyTo(connection.policy()));
  }

  private StatementRunner runner(CqlSession session) {
    return new StatementRunner(
        session, format, formulas.escapes(), raw ? RAW_PAGE_SIZE : 0, streams);
  }

  private String readInput() throws IOException {
    try {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(streams.in().readAllBytes())).toString();
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new BlindsumException("Standard input is not UTF-8. None of it was run.", e);
    }
  }
}
