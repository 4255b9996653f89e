package io.blindsum.internal.plan;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.internal.value.NumberType;
import io.blindsum.policy.Aggregation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Describes an aggregate's plan for people. The text holds nothing that stays on the client. */
record AggregateExplanation(AggregateSelect plan, Aggregation mode) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    plan.requireRunsIn(mode);
    lines.add("Aggregates (aggregation = " + mode.name().toLowerCase(Locale.ROOT) + "):");
    Side side = plan.sideIn(mode);
    for (AggregateTerm aggregate : plan.aggregates()) {
      String where =
          switch (side) {
            case SERVER -> onServer(aggregate);
            case CLIENT -> onClient(aggregate);
            case EITHER -> "on the client, or " + onServer(aggregate);
          };
      lines.add("  " + aggregate.label() + ": " + where);
    }
    lines.addAll(Explanation.ofFilters(plan.clauses()));
    Split split =
        plan.clauses().listsPartitions() || plan.opaque().isPresent()
            ? new Split.Whole()
            : new Split.TokenRange(0, 0);
    if (plan.opaque().isPresent()) {
      lines.add("Not split, because " + plan.opaque().get().label() + " cannot be merged.");
    } else if (split instanceof Split.TokenRange) {
      lines.add("Split by token range. A split that times out is cut again.");
    } else {
      lines.add("One request. If it times out, it is split by partition and clustering range.");
    }
    if (side == Side.EITHER) {
      lines.add(
          "It starts on the client, and times each split. Later ones go to the side that has been quicker for a row.");
      lines.add("All stay on the client unless the functions are installed, and may be run.");
    }
    if (side != Side.CLIENT) {
      lines.add(side == Side.EITHER ? "Sent for a split on the server:" : "Sent for each split:");
      lines.add("  " + serverQuery(split).text());
    }
    if (side != Side.SERVER) {
      lines.add(side == Side.EITHER ? "Sent for a split on the client:" : "Sent for each split:");
      lines.add("  " + plan.rowsOf(new SplitStatement(Map.of()), split).text());
    }
    return lines;
  }

  private SplitStatement serverQuery(Split split) {
    return new ServerQuery(
            plan, new SplitStatement(Map.of()), this::sumType, AggregateExplanation::steps)
        .over(split, plan.clauses().limitsSplits() ? 1 : Integer.MAX_VALUE);
  }

  /** Only the server knows the type of an expression, and explaining does not ask it. */
  private String sumType(int index) {
    DataType type =
        plan.columnType((AggregateTerm.PlainInput) plan.aggregates().get(index).source());
    return type == null ? "<its widest type>" : NumberType.of(type).widest().cql();
  }

  /** What a scan starts with, found with no key. Values are not shown, so any will do. */
  private static SumSelectors steps(ProtectedColumn column) {
    return switch (requireNonNull(CellFormat.of(column.spec()).summand()).operation()) {
      case ADD_WITH_IDS -> new SumSelectors(false, true, Map.of());
      case MULTIPLY_MODULO ->
          new SumSelectors(
              false,
              false,
              Map.of(new CellHeader(CellHeader.ROW_BOUND, 1, 0, 0, 0), ByteBuffer.allocate(0)));
      case NATIVE_SUM -> new SumSelectors(true, false, Map.of());
    };
  }

  private static String onServer(AggregateTerm aggregate) {
    return aggregate.isTotal() && aggregate.source() instanceof AggregateTerm.EncryptedInput cells
        ? "on the server, over " + cells.column().policy().scheme() + " summands"
        : "on the server, with no function of Blindsum's";
  }

  private String onClient(AggregateTerm aggregate) {
    if (!plan.clauses().filters().isEmpty()) {
      return "on the client, because the filter needs the rows there";
    }
    String shared =
        plan.clientReason(mode)
            .map(
                reason ->
                    reason.aggregate().equals(aggregate)
                        ? reason.why()
                        : reason.aggregate().label() + " needs the rows there")
            .orElse("each group is one row");
    return "on the client, because " + aggregate.clientReason().orElse(shared);
  }
}
