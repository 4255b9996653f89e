package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.ColumnPolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Describes a plan for people. The text holds no value of an encrypted column. */
public final class Explanation {
  private Explanation() {}

  /** Describes a plan whose aggregates, if it has any, run in this mode. */
  public static String of(Plan plan, Aggregation mode) {
    if (!(plan instanceof Plan.Rewritten rewritten)) {
      return "Sent unchanged: it touches no protected table.";
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return String.join("\n", new AggregateExplanation(aggregate.select(), mode).lines());
    }
    List<String> lines = new ArrayList<>();
    for (ClientCondition condition : plan.conditions()) {
      lines.add("Read at SERIAL, to test the condition on the client:");
      describe(condition.read(), lines);
    }
    Rewrite rewrite = rewritten.rewrite();
    if (!rewrite.lookup().terms().isEmpty()) {
      lines.add("Asked first, to learn the key that the cells are bound to:");
      describe(rewrite.lookup().selectTerms(), lines);
    }
    lines.add(
        rewrite.template().hasCandidates()
            ? "Sent for each row, in a batch for each partition:"
            : "Sent:");
    describe(rewrite.template(), lines);
    if (plan instanceof Plan.Mirrored mirrored) {
      describe(mirrored.mirror(), lines);
    } else if (plan instanceof Plan.Definition definition
        && !(definition.change() instanceof SchemaChange.Complete)) {
      lines.add("The records of the tables that it changes are then brought up to date.");
    }
    Collection<CqlIdentifier> cells = rewrite.resultCells().cells().keySet();
    if (plan instanceof Plan.ClientRead read) {
      lines.addAll(ofFilters(read.select().clauses()));
      lines.add(
          "The client makes each row of the result, and keeps the constants around encrypted columns.");
      cells =
          RowInput.columnsOf(read.select().inputs()).stream().map(ProtectedColumn::name).toList();
    }
    if (!cells.isEmpty()) {
      lines.add(
          "Decrypted on the client, if returned: "
              + cells.stream().map(CqlNames::cql).sorted().collect(Collectors.joining(", ")));
    }
    return String.join("\n", lines);
  }

  /** Says which rows are fetched for the client to filter, if it does. */
  static List<String> ofFilters(SelectClauses clauses) {
    if (clauses.filters().isEmpty()) {
      return List.of();
    }
    List<String> lines = new ArrayList<>();
    String rows =
        clauses.where().isEmpty()
            ? ""
            : clauses.where().stream()
                .map(each -> each.text().text())
                .collect(Collectors.joining(" AND ", " with ", ""));
    lines.add(
        "Fetched: every row of "
            + clauses.table().cql()
            + rows
            + (clauses.select().limit() == null
                    || (clauses.select().aggregates(call -> false) && clauses.groupBy().isEmpty())
                ? "."
                : ", until the LIMIT is reached."));
    lines.add("Filtered on the client, which keeps the constants:");
    for (RowFilter filter : clauses.filters()) {
      ValueTest test = filter.test();
      lines.add(
          "  "
              + (filter.tuple() ? "a tuple with " : test.part() != null ? "an entry of " : "")
              + test.label()
              + " "
              + test.operator().symbol()
              + " ...");
    }
    return lines;
  }

  private static void describe(Mirror mirror, List<String> lines) {
    if (mirror.repeat().isPresent()) {
      lines.add("Then sent to the table that is being migrated to, with the same timestamp:");
      describe(mirror.repeat().get(), lines);
    } else {
      lines.add("Its rows are then copied to the table that is being migrated to.");
    }
  }

  /** Adds a template's text, and a line for each of its markers. */
  private static void describe(Template template, List<String> lines) {
    lines.add("  " + template.text());
    int number = 1;
    for (Parameter parameter : template.parameters()) {
      lines.add("    marker " + number++ + ": " + describe(parameter));
    }
  }

  private static String describe(Parameter parameter) {
    if (parameter instanceof Parameter.Passed) {
      return "the application's value, in the clear";
    } else if (parameter instanceof Parameter.Evaluated) {
      return "made on the client, in the clear";
    } else if (parameter instanceof Parameter.Candidate candidate) {
      return "one row's key, "
          + candidate.placement().columns().stream()
              .findFirst()
              .map(column -> "encrypted " + describe(column))
              .orElse("in the clear");
    } else if (parameter instanceof Parameter.Expected) {
      return "the cell that was read, or one that cannot match if the condition is false";
    }
    CellPlacement placement = ((Parameter.Sealed) parameter).placement();
    String cells =
        placement.columns().stream().map(Explanation::describe).collect(Collectors.joining(", "));
    return (placement instanceof CellPlacement.JsonInsert ? "JSON with cells for " : "encrypted ")
        + cells;
  }

  private static String describe(ProtectedColumn column) {
    ColumnPolicy policy = column.policy();
    String kind = policy.equality() ? "equality" : "sealed only";
    return column.label()
        + " ("
        + (policy.isSummable() ? policy.scheme() + ", " + policy.encoder() : kind)
        + ")";
  }
}
