package io.blindsum.privatequery.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.internal.commands.AbstractCommand;
import io.blindsum.cli.internal.commands.FormulaOption;
import io.blindsum.privatequery.Analyst;
import io.blindsum.privatequery.Answer;
import io.blindsum.privatequery.route.Route;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code blindsum ask}: the analyst of one private query. */
@Command(
    name = "ask",
    description = "Ask a provider for aggregates, hiding the constants of the WHERE clause.",
    footer = {
      "%nExample:",
      "  blindsum ask \"SELECT count(*) FROM tpch.lineitem WHERE l_quantity < 24\" \\",
      "    --provider http://127.0.0.1:8642"
    })
public final class AskCommand extends AbstractCommand {

  @Parameters(
      paramLabel = "SQL",
      description = "One SELECT, or - to read it from standard input and keep it out of ps(1).")
  private String sql = "";

  @Option(
      names = "--provider",
      paramLabel = "URL",
      required = true,
      description = "Where 'blindsum serve' listens.")
  private URI provider = URI.create("");

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  private AnswerFormat format = AnswerFormat.TABLE;

  @Mixin private FormulaOption formulas = new FormulaOption();

  @Option(
      names = "--route",
      paramLabel = "ROUTE",
      description = "auto (default), contraction or published.")
  private Route route = Route.AUTO;

  @Option(
      names = "--explain",
      description = "Show the route and what the provider would see, and ask nothing.")
  private boolean explain;

  @Option(
      names = "--estimate",
      description = "Show the provider's estimate of time and memory, and start no work.")
  private boolean estimate;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "The provider's token. Default: BLINDSUM_TOKEN, or none.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--trust",
      paramLabel = "FILE",
      description = "PEM certificates to trust, in place of Java's own.")
  private @Nullable Path trust;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where keys and metadata are kept. Default: ~/.cache/blindsum/analyst.")
  private @Nullable Path state;

  @Option(names = "--no-state", description = "Keep nothing: exchange keys and metadata afresh.")
  private boolean stateless;

  @Override
  protected void run() throws IOException {
    if (stateless && state != null) {
      throw streams.usageError("--state and --no-state contradict each other.");
    }
    Analyst.Builder builder = Analyst.builder(provider);
    Credentials.token(tokenFile).ifPresent(builder::withToken);
    if (trust != null) {
      builder.withTls(Credentials.trusting(trust));
    }
    if (!stateless) {
      builder.withStateDirectory(state == null ? defaultState() : state);
    }
    String query = sql.equals("-") ? new String(streams.in().readAllBytes(), UTF_8) : sql;
    try (Analyst analyst = builder.build()) {
      if (explain) {
        streams.out().println(analyst.explain(query, route));
      }
      if (estimate) {
        streams.out().println(analyst.estimate(query, route));
      }
      if (!explain && !estimate) {
        format.print(askAloud(analyst, query), formulas.escapes(), streams.out());
      }
    }
  }

  private Answer askAloud(Analyst analyst, String query) {
    try (AskProgress progress =
        new AskProgress(streams.err(), streams.isErrorTerminal(), System::nanoTime)) {
      return analyst.ask(query, route, progress);
    }
  }

  private static Path defaultState() {
    String cache = System.getenv("XDG_CACHE_HOME");
    return cache == null || cache.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "blindsum", "analyst")
        : Path.of(cache, "blindsum", "analyst");
  }
}
