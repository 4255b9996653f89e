package io.blindsum.internal.aggregate;

import io.blindsum.internal.cql.Names;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.ColumnPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Describes an aggregate's plan for people. The text holds nothing that stays on the client. */
record AggregateExplanation(AggregatePlan plan, Aggregation mode) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    String refusal = plan.refusal(mode).orElse(null);
    if (refusal != null) {
      return List.of("Refused: " + refusal + ".");
    }
    lines.add("Aggregates (aggregation = " + mode.name().toLowerCase(Locale.ROOT) + "):");
    boolean onServer = plan.startsOnServer(mode);
    for (Aggregate aggregate : plan.aggregates) {
      lines.add(
          "  " + aggregate.label() + ": " + (onServer ? onServer(aggregate) : onClient(aggregate)));
    }
    Split split =
        plan.clauses.listsPartitions() || plan.opaque().isPresent()
            ? new Split.Whole()
            : new Split.Tokens(0, 0);
    if (plan.opaque().isPresent()) {
      lines.add("Not split, because " + plan.opaque().get().label() + " cannot be merged.");
    } else if (split instanceof Split.Tokens) {
      lines.add("Split by token range. A split that times out is cut again.");
    } else {
      lines.add("One request. If it times out, it is split by partition and clustering range.");
    }
    boolean rowsMayBeRead = mode != Aggregation.SERVER && plan.opaque().isEmpty();
    if (rowsMayBeRead && !plan.encryptedInputs().isEmpty()) {
      lines.add(
          onServer ? "Sent for a split that the server cannot fold:" : "Sent for each split:");
      lines.add("  " + ClientFolder.query(plan, new Query(Map.of()), split).text());
    }
    return lines;
  }

  private String onServer(Aggregate aggregate) {
    if (!aggregate.isTotal() || !(aggregate.source() instanceof Aggregate.Cells cells)) {
      return "on the server, with no function of Blindsum's";
    }
    ColumnPolicy policy = cells.column().policy();
    String name = Names.cql(cells.column().name());
    String keyspace = Names.cql(plan.table().keyspace());
    String how =
        switch (policy.scheme()) {
          case "symmetria" -> keyspace + "." + Functions.ADD + "(" + name + ")";
          case "paillier" -> keyspace + "." + Functions.MULTIPLY + "(" + name + ", ?)";
          default -> "sum(blobAsVarint(" + name + "))";
        };
    return "on the server, as " + how + " over " + policy.scheme() + " summands";
  }

  private String onClient(Aggregate aggregate) {
    String shared =
        mode == Aggregation.CLIENT
            ? "that mode was asked for"
            : "another aggregate needs the rows there";
    return "on the client, because " + aggregate.clientReason().orElse(shared);
  }
}
