package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds where a write gives the key of its row, and makes each column of it one bind marker. The
 * client then sends the very bytes that it binds the row's cells to. Not thread-safe.
 */
final class KeyPlanner {
  private final Rewriter rewriter;
  private final ProtectedTable table;
  private final KeyTermPlanner terms;
  private final List<CqlIdentifier> needed;
  private final Map<CqlIdentifier, Parameter> sources = new HashMap<>();
  private final Set<CqlIdentifier> restricted = new HashSet<>();

  /** Plans as much of the key as these columns' cells are bound to, which may be none of it. */
  KeyPlanner(
      Rewriter rewriter, ProtectedTable table, Schema schema, List<ProtectedColumn> columns) {
    this.rewriter = rewriter;
    this.table = table;
    this.terms = new KeyTermPlanner(rewriter, table, schema);
    this.needed = ProtectedColumn.keyOf(columns).stream().map(KeyColumn::name).toList();
  }

  /**
   * The parameters that give the key of a column's cell. They stop at a clustering column that the
   * statement does not name, which the server accepts only under COMPACT STORAGE.
   */
  List<Parameter> keyOf(ProtectedColumn column) {
    List<Parameter> key = new ArrayList<>();
    for (KeyColumn part : column.key()) {
      Parameter source = sources.get(part.name());
      if (source == null && !part.partition() && !restricted.contains(part.name())) {
        break;
      } else if (source == null) {
        throw new Refusal(
            column,
            "and its cells are bound to their rows, but the statement gives no value for the key column "
                + CqlNames.cql(part.name()));
      }
      key.add(source);
    }
    return key;
  }

  /** Takes a column's value, and returns false if the column is not needed. */
  boolean planValue(CqlIdentifier name, Term value) {
    if (!needed.contains(name)) {
      return false;
    }
    ProtectedColumn column = table.column(name);
    Parameter source;
    if (column == null && value instanceof Term.Marker marker) {
      source = new Parameter.Passed(marker);
      rewriter.replace(value.span(), rewriter.source().textOf(value.span()), source);
    } else {
      terms.plan(name, value, name.asInternal());
      source =
          column == null
              ? new Parameter.Evaluated(value, table.typeOf(name))
              : new Parameter.Sealed(value, new CellPlacement.Cell(column), List.of());
      rewriter.replace(value.span(), "?", source);
    }
    sources.put(name, source);
    return true;
  }

  /** Takes a relation of the WHERE clause, and returns false if it gives no needed column. */
  boolean planRelation(Relation relation, Command.Modification write) {
    Term left = relation.left();
    Relation.Operator operator = relation.operator();
    if (operator == Relation.Operator.EQUAL && left instanceof Term.Column column) {
      return planValue(column.name(), relation.right());
    }
    List<CqlIdentifier> names = left.columnNames();
    restricted.addAll(names);
    if ((operator != Relation.Operator.EQUAL && operator != Relation.Operator.IN)
        || !(left instanceof Term.Column || left instanceof Term.Tuple)
        || !needed.containsAll(names)) {
      return false;
    }
    Term right = relation.right();
    KeyCandidates among =
        new KeyCandidates(
            table.label() + "." + CqlNames.list(names, "%s", ", "),
            operator == Relation.Operator.IN
                ? right
                : new Term.ListLiteral(right.span(), List.of(right)),
            names.stream().map(table::placementOf).toList(),
            left instanceof Term.Tuple,
            table.schema().partitionKey().contains(names.get(0)),
            table.schema().partitionKey().equals(names));
    check(among, names, write);
    planCandidates(among, names);
    for (int i = 0; i < names.size(); i++) {
      sources.put(names.get(i), new Parameter.Candidate(among, i));
    }
    rewriter.replace(
        relation.span(),
        CqlNames.list(names, "%s = ?", " AND "),
        names.stream().map(sources::get).toList());
    return true;
  }

  /** Refuses what the server would have, but cannot see in the write of one row. */
  private void check(KeyCandidates among, List<CqlIdentifier> names, Command.Modification write) {
    boolean several = among.candidates().children().size() != 1;
    if (among.tuples() && Collections.indexOfSubList(table.schema().clusteringKey(), names) < 0) {
      throw new Refusal(
          "A relation on several columns of "
              + table.cql()
              + " takes clustering columns, in their order");
    } else if (several && write.conditional()) {
      throw new Refusal("IN on the key of " + table.cql() + " is not supported with a condition");
    }
  }

  private void planCandidates(KeyCandidates among, List<CqlIdentifier> names) {
    String joined = names.stream().map(CqlIdentifier::asInternal).collect(joining(","));
    String receiver = names.size() > 1 ? "(" + joined + ")" : joined;
    if (among.candidates() instanceof Term.Marker marker) {
      rewriter.keepOnClient(table, marker, DataTypes.listOf(among.type()), "in(" + receiver + ")");
    }
    for (Term candidate : among.candidates().children()) {
      if (!among.tuples()) {
        terms.plan(names.get(0), candidate, receiver);
      } else if (!(candidate instanceof Term.Tuple tuple)) {
        rewriter.keepOnClient(table, candidate, among.type(), receiver);
      } else if (tuple.children().size() != names.size()) {
        throw WherePlanner.unmatched(table.cql(), names.size(), tuple.children().size());
      } else {
        for (int i = 0; i < names.size(); i++) {
          terms.plan(names.get(i), tuple.children().get(i), names.get(i).asInternal());
        }
      }
    }
  }

  /** Takes the document of an INSERT JSON. */
  void planDocument(Term document) {
    for (CqlIdentifier name : needed) {
      if (CqlTypes.contains(table.schema().typeOf(name), DataTypes.TIMESTAMP)) {
        rewriter.lookUp(new KeyLookup.JsonKey(table, name, table.typeOf(name), document, true));
      }
    }
  }
}
