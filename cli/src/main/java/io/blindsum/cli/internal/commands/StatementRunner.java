package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.cli.Streams;
import io.blindsum.cli.internal.Failures;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.driver.SizedRows;
import io.blindsum.internal.value.ValueText;
import io.blindsum.loader.internal.write.RowWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements in order, and prints their results. Not thread-safe.
 *
 * @param pageSize for statements that fold rows; 0 leaves it to the session
 */
record StatementRunner(
    CqlSession session,
    OutputFormat format,
    boolean escapeFormulas,
    int pageSize,
    Streams streams) {
  enum OutputFormat {
    TABLE,
    CSV,
    JSON
  }

  /** Stops at the first failure, and names it by number, since its text may hold plaintext. */
  void run(List<String> statements) {
    for (int index = 0; index < statements.size(); index++) {
      try {
        print(execute(statements.get(index)));
      } catch (IOException | RuntimeException e) {
        String which = "Statement " + (index + 1) + " of " + statements.size() + " failed: ";
        throw new BlindsumException((statements.size() > 1 ? which : "") + Failures.describe(e), e);
      } finally {
        streams.out().flush();
      }
    }
  }

  private SizedRows execute(String text) {
    SimpleStatement statement = SimpleStatement.newInstance(text);
    return readsRowByRow(text)
        ? SizedRows.of(session, statement)
        : SizedRows.unsized(session, statement.setPageSize(pageSize));
  }

  private boolean readsRowByRow(String text) {
    try {
      return CqlParser.parse(text).command() instanceof Command.Select select
          && select.groupBy().isEmpty()
          && select.orderBy().stream().noneMatch(Command.Ordering::nearest)
          && !select.aggregates(this::isUserAggregate);
    } catch (CqlSyntaxException e) {
      return false; // The session or the server reports it.
    }
  }

  private boolean isUserAggregate(Term.Call call) {
    return session.getMetadata().getKeyspaces().values().stream()
        .flatMap(keyspace -> keyspace.getAggregates().keySet().stream())
        .anyMatch(aggregate -> aggregate.getName().equals(call.name()));
  }

  private void print(SizedRows result) throws IOException {
    for (String warning : result.warnings()) {
      // Cassandra says this of every sum over a table, which is what Blindsum is for.
      if (!warning.startsWith("Aggregation query used")) {
        streams.err().println("warning: " + warning);
      }
    }
    ColumnDefinitions columns = result.columns();
    if (columns.size() == 0) {
      return;
    }
    switch (format) {
      case TABLE -> printTable(result);
      case CSV -> copy(result, RowWriter.csv(columns, streams.out(), escapeFormulas));
      case JSON -> copy(result, RowWriter.jsonLines(columns, streams.out()));
    }
  }

  private void printTable(SizedRows result) throws IOException {
    List<String> names = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    for (ColumnDefinition column : result.columns()) {
      names.add(column.getName().asInternal());
      types.add(column.getType());
    }
    TextTable table =
        new TextTable(streams.out(), names, types.stream().map(ValueText::isNumber).toList());
    copy(
        result,
        row -> {
          List<@Nullable String> values = new ArrayList<>();
          for (int index = 0; index < types.size(); index++) {
            values.add(ValueText.EXPORT.text(types.get(index), row.getBytesUnsafe(index)));
          }
          table.add(values);
        });
    table.finish();
  }

  private void copy(SizedRows result, RowWriter writer) throws IOException {
    for (Row row : result) {
      writer.write(row);
      // Fetch no further page for a reader that has gone, such as head(1).
      if (result.isAtEndOfPage() && streams.out().checkError()) {
        throw new IOException("Cannot write to standard output, so the results are incomplete.");
      }
    }
  }
}
