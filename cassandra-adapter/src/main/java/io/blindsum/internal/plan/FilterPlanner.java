package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shares the relations of a SELECT between the server and the client. */
record FilterPlanner(Rewriter rewriter, ProtectedTable table, InputPlanner inputs) {

  /** Takes a SELECT's clauses apart, with the values of the server's relations sealed. */
  SelectClauses plan(Command.Select select) {
    WherePlanner server = new WherePlanner(rewriter, table);
    List<Relation> sent = new ArrayList<>();
    List<RowFilter> filters = new ArrayList<>();
    Map<CqlIdentifier, List<Relation>> byColumn = new HashMap<>();
    for (Relation relation : select.where()) {
      if (relation.left() instanceof Term.Column || relation.left() instanceof Term.Part) {
        byColumn
            .computeIfAbsent(relation.left().columnNames().get(0), name -> new ArrayList<>())
            .add(relation);
      }
      if (server.needsClient(relation)) {
        filters.add(filter(relation, select));
      } else {
        server.plan(relation);
        sent.add(relation);
      }
    }
    byColumn.values().stream()
        .filter(relations -> relations.stream().anyMatch(server::needsClient))
        .forEach(this::requireCompatible);
    if (!filters.isEmpty() && select.distinct() && select.perPartitionLimit() != null) {
      throw new Refusal("PER PARTITION LIMIT is not allowed with SELECT DISTINCT");
    } else if (!filters.isEmpty()) {
      keepLimit(select.perPartitionLimit(), "[per_partition_limit]");
      keepLimit(select.limit(), "[limit]");
    }
    return SelectClauses.of(rewriter, table, select, sent, filters);
  }

  /**
   * The other way out, to end a sentence with, if the column's type could have {@code equality}.
   */
  static String equalityAdvice(ProtectedColumn column) {
    return CqlTypes.hasOneEncoding(column.type())
        ? ", or store it with `equality = true` and index it, which shows the server which rows have equal values"
        : "";
  }

  private RowFilter filter(Relation relation, Command.Select select) {
    ProtectedColumn column = table.encryptedIn(relation.left()).get(0);
    requireFilterable(relation, column);
    ValueTest test = ValueTest.plan(rewriter, table, relation);
    if (select.orderBy().stream().anyMatch(Command.Ordering::nearest)) {
      throw new Refusal(
          column,
          "so the server cannot find the nearest rows among those that pass this test. Filter its answer in the application");
    } else if (!select.allowFiltering()) {
      boolean wholeValue =
          relation.left() instanceof Term.Column
              && (relation.operator() == Operator.EQUAL || relation.operator() == Operator.IN);
      throw new Refusal(
          column,
          "so the server cannot apply this test. Add ALLOW FILTERING, and the client will fetch the rows that the other restrictions select and test each"
              + (wholeValue ? equalityAdvice(column) : ""));
    }
    return new RowFilter(
        relation.left().find(Term.Column.class).stream().map(inputs::input).toList(),
        relation.left() instanceof Term.Tuple,
        test);
  }

  /** Refuses what Cassandra would on a plain column. */
  private void requireFilterable(Relation relation, ProtectedColumn column) {
    Operator operator = relation.operator();
    DataType type = column.type();
    String rule = null;
    if (operator == Operator.NOT_EQUAL || operator == Operator.LIKE) {
      rule =
          "a filter takes =, <, <=, >, >=, IN and CONTAINS, but not "
              + operator.symbol()
              + ". Test that in the application";
    } else if (relation.left() instanceof Term.Tuple) {
      List<CqlIdentifier> names = relation.left().columnNames();
      rule =
          Collections.indexOfSubList(table.schema().clusteringKey(), names) < 0
              ? "a tuple in WHERE takes only clustering columns, in their order"
              : null;
    } else if (relation.left() instanceof Term.Part) {
      rule =
          type instanceof MapType && CqlTypes.isMultiCell(type) && operator == Operator.EQUAL
              ? null
              : "a filter can test one entry only with =, and only of a map that is not frozen";
    } else if (CqlTypes.isMultiCell(type) && !operator.isContains()) {
      rule = "a filter cannot compare a whole collection or user type that is not frozen";
    }
    if (rule != null) {
      throw new Refusal("Invalid test of " + column.label() + ": " + rule);
    }
  }

  /**
   * Cassandra takes several relations on one column only as the ends of a range, or on its
   * elements.
   */
  private void requireCompatible(List<Relation> relations) {
    boolean range =
        relations.size() == 2
            && relations.stream().anyMatch(each -> each.operator().isLowerBound())
            && relations.stream().anyMatch(each -> each.operator().isUpperBound());
    if (relations.size() > 1
        && !range
        && !relations.stream()
            .allMatch(each -> each.operator().isContains() || each.left() instanceof Term.Part)) {
      throw new Refusal(
          table.encryptedIn(relations.get(0).left()).get(0).label()
              + " can have several restrictions only if they are the two ends of a range, or all test its elements");
    }
  }

  private void keepLimit(@Nullable Term limit, String receiver) {
    if (limit != null) {
      rewriter.keepOnClient(table, limit, DataTypes.INT, receiver);
    }
  }
}
