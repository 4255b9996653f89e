package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.FunctionFailureException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import io.blindsum.EncryptedResultException;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the same generated statements on plain tables and on their encrypted twins. */
final class TwinComparison {
  static final long SEED = Long.getLong("blindsum.test.seed", 3);
  static final String REJECTED = "rejected";

  /** Cassandra has a fault on some selectors, such as the JSON of a list with a null. */
  private static final String CRASHED = "crashed";

  private static final Pattern TTL = Pattern.compile("\\d+");

  /** One way of running a step, the same for both sessions. */
  private record Run(QueryGenerator.Step step, CallStyle style, int pageSize, long timestamp) {}

  private TwinComparison() {}

  /** Asserts that both answer alike, and counts the steps by their form and outcome. */
  static Map<String, Integer> run(
      CqlSession plain,
      CqlSession encrypted,
      Random random,
      int steps,
      LongFunction<QueryGenerator.Step> generator) {
    Map<String, Integer> seen = new TreeMap<>();
    List<String> disagreements = new ArrayList<>();
    for (int i = 0;
        i < steps && disagreements.size() < Integer.getInteger("blindsum.test.disagreements", 8);
        i++) {
      long timestamp = 1_000_000 + 10L * i;
      Run run =
          new Run(
              generator.apply(timestamp),
              CallStyle.ALL.get(random.nextInt(CallStyle.ALL.size())),
              random.nextInt(4) == 0 ? random.nextInt(1, 4) : 5000,
              timestamp);
      List<String> expected = attempt(plain, run);
      if (expected.get(0).equals(CRASHED)
          && run.step().queries().stream().allMatch(Query::isSelect)) {
        seen.merge(REJECTED, 1, Integer::sum);
        continue;
      }
      List<String> actual = attempt(encrypted, run);
      boolean bothRejected = expected.get(0).equals(REJECTED) && actual.get(0).equals(REJECTED);
      if (!bothRejected && !actual.equals(expected)) {
        disagreements.add(
            "step %d: %s%n     plain: %s%n encrypted: %s%n"
                .formatted(i, run, firstNotIn(actual, expected), firstNotIn(expected, actual)));
      }
      seen.merge(
          bothRejected ? REJECTED : run.step().form() + ", " + expected.get(0), 1, Integer::sum);
    }

    assertThat(disagreements).isEmpty();
    return seen;
  }

  private static List<String> firstNotIn(List<String> other, List<String> lines) {
    return IntStream.range(0, lines.size())
        .filter(i -> i >= other.size() || !lines.get(i).equals(other.get(i)))
        .mapToObj(lines::get)
        .limit(2)
        .toList();
  }

  private static List<String> attempt(CqlSession session, Run run) {
    try {
      return outcome(session, run);
    } catch (InvalidQueryException | IllegalArgumentException e) {
      // The second is the driver's, where it cannot infer the type of a nested empty collection.
      return List.of(REJECTED, e.getMessage());
    } catch (FunctionFailureException e) {
      return List.of(REJECTED, e.getMessage());
    } catch (DriverException e) {
      // A function that fails on a row's value, which Cassandra sometimes reports as its own fault.
      boolean onValue =
          e instanceof ServerError
              ? e.getMessage().contains("ArithmeticException")
              : e instanceof EncryptedResultException && e.getMessage().startsWith("In ");
      return List.of(
          onValue
              ? REJECTED
              : e.toString().contains("ServerError: java.lang.NullPointerException")
                  ? CRASHED
                  : "failed",
          e.toString());
    }
  }

  private static List<String> outcome(CqlSession session, Run run) {
    List<BatchableStatement<?>> parts = new ArrayList<>();
    run.step().queries().forEach(query -> parts.add(query.statement(session)));
    Statement<?> statement =
        parts.size() == 1 ? parts.get(0) : BatchStatement.newInstance(BatchType.UNLOGGED, parts);
    CallStyle.Answer answer =
        run.style()
            .run(session, statement.setPageSize(run.pageSize()).setQueryTimestamp(run.timestamp()));

    List<String> lines = new ArrayList<>();
    lines.add(
        (answer.applied() ? "applied" : "not applied")
            + (answer.rows().isEmpty() ? "" : " with rows"));
    if (statement instanceof BoundStatement bound) {
      lines.add("variables " + describe(bound.getPreparedStatement().getVariableDefinitions()));
      lines.add("results " + describe(bound.getPreparedStatement().getResultSetDefinitions()));
    }
    lines.add("columns " + describe(answer.columns()));
    Stream<String> rows = answer.rows().stream().map(TwinComparison::describe);
    lines.addAll((run.step().ordered() ? rows : rows.sorted()).toList());
    // A node names a JSON function after the spelling that anybody first used on it.
    lines.replaceAll(
        line ->
            line.replace("_json", "json")
                .replace(session.getKeyspace().orElseThrow().asInternal(), "KS"));
    return lines;
  }

  private static List<String> describe(ColumnDefinitions columns) {
    List<String> described = new ArrayList<>();
    for (ColumnDefinition column : columns) {
      described.add(
          column.getTable()
              + "."
              + column.getName()
              + " "
              + CqlTypes.canonicalName(column.getType()));
    }
    return described;
  }

  private static String describe(Row row) {
    StringJoiner cells = new StringJoiner(", ");
    for (int i = 0; i < row.size(); i++) {
      String name = row.getColumnDefinitions().get(i).getName().asInternal();
      if (name.startsWith("ttl(") && !row.isNull(i)) {
        // Times to live are whole millions of seconds, less however long the test has run.
        cells.add(
            name
                + "="
                + TTL.matcher(row.getObject(i).toString())
                    .replaceAll(ttl -> "" + Math.round(Long.parseLong(ttl.group()) / 1e6)));
      } else if (!row.isNull(i)) {
        String value = RandomValues.literal(row.getType(i), row.getBytesUnsafe(i));
        cells.add(name + "=" + value + " in " + row.getBytesUnsafe(i).remaining() + " bytes");
      }
    }
    return cells.toString();
  }
}
