package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans INSERT, UPDATE and DELETE on a protected table. */
record WritePlanner(Rewriter rewriter, ProtectedTable table, Schema schema) {
  private static final Set<Operator> TESTS_OF_EQUALITY =
      Set.of(Operator.EQUAL, Operator.NOT_EQUAL, Operator.IN);

  void plan(Command.Modification write) {
    if (write instanceof Command.Insert insert) {
      planInsert(insert.columns(), insert.values());
    } else if (write instanceof Command.InsertJson insert) {
      new KeyPlanner(rewriter, table, schema, List.copyOf(table.encrypted().values()))
          .planDocument(insert.document());
      rewriter.seal(table, insert.document(), new CellPlacement.JsonInsert(table), "[json]");
    } else if (write instanceof Command.Update update) {
      planChange(update, update.assignments(), update.where(), update.conditions());
    } else {
      Command.Delete delete = (Command.Delete) write;
      delete.targets().forEach(this::wholeColumn);
      planChange(delete, List.of(), delete.where(), delete.conditions());
    }
  }

  private void planInsert(List<CqlIdentifier> names, List<Term> values) {
    if (names.size() != values.size()) {
      throw WherePlanner.unmatched(table.cql(), names.size(), values.size());
    }
    List<ProtectedColumn> written = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      ProtectedColumn column = table.column(names.get(i));
      if (column != null && !(values.get(i) instanceof Term.Null)) {
        written.add(column);
      }
    }
    KeyPlanner key = new KeyPlanner(rewriter, table, schema, written);
    List<Integer> others =
        IntStream.range(0, names.size())
            .filter(i -> !key.planValue(names.get(i), values.get(i)))
            .boxed()
            .toList();
    others.forEach(i -> seal(table.column(names.get(i)), values.get(i), key));
  }

  private void planChange(
      Command.Modification write,
      List<Command.Assignment> assignments,
      List<Relation> where,
      List<Relation> conditions) {
    assignments.forEach(this::checkAssignment);
    Stream<Term> targets =
        Stream.concat(
            assignments.stream()
                .filter(each -> !(each.value() instanceof Term.Null))
                .map(Command.Assignment::target),
            conditions.stream().map(Relation::left));
    KeyPlanner key =
        new KeyPlanner(
            rewriter, table, schema, targets.map(this::columnOf).filter(Objects::nonNull).toList());
    WherePlanner others = new WherePlanner(rewriter, table);
    for (Relation relation : where) {
      if (!key.planRelation(relation, write)) {
        others.plan(relation);
      }
    }
    assignments.forEach(each -> seal(wholeColumn(each.target()), each.value(), key));
    conditions.forEach(condition -> planCondition(condition, where, key));
  }

  private void seal(@Nullable ProtectedColumn column, Term value, KeyPlanner key) {
    if (column != null) {
      List<Parameter> row = value instanceof Term.Null ? List.of() : key.keyOf(column);
      rewriter.seal(
          table,
          new Parameter.Sealed(value, new CellPlacement.Cell(column), row),
          column.name().asInternal());
    }
  }

  private void checkAssignment(Command.Assignment assignment) {
    ProtectedColumn column = wholeColumn(assignment.target());
    assignment.value().find(Term.Column.class).forEach(other -> table.column(other.name()));
    List<ProtectedColumn> operands = table.encryptedIn(assignment.value());
    if (!operands.isEmpty() || (column != null && assignment.relative())) {
      throw new Refusal(
          column != null ? column : operands.get(0),
          "so the server cannot add to it or take from it. Read the value and write the whole new"
              + " one, with an IF condition if others may write it too");
    }
  }

  /** The column of a target, if that is encrypted. */
  private @Nullable ProtectedColumn columnOf(Term target) {
    return table.column(target.columnNames().get(0));
  }

  /** The same for a target that is changed, which must then be all of the column. */
  private @Nullable ProtectedColumn wholeColumn(Term target) {
    ProtectedColumn column = columnOf(target);
    if (column != null && target instanceof Term.Part) {
      throw new Refusal(
          column,
          "so the server cannot change one element or field of it. Read the value and write it whole, with an IF condition if others may write it too");
    }
    return column;
  }

  private void planCondition(Relation condition, List<Relation> where, KeyPlanner key) {
    ProtectedColumn column = columnOf(condition.left());
    if (column == null) {
      return;
    } else if (column.policy().equality()
        && condition.left() instanceof Term.Column
        && TESTS_OF_EQUALITY.contains(condition.operator())) {
      new WherePlanner(rewriter, table).seal(condition);
      return;
    }
    ValueTest test = ValueTest.plan(rewriter, table, condition);
    rewriter.guard(
        condition.span(),
        new ClientCondition(column, test, readOf(column, where), key.keyOf(column)));
  }

  /** A static cell is read by its partition alone, since it exists even if the row does not. */
  private Template readOf(ProtectedColumn column, List<Relation> where) {
    boolean isStatic = table.schema().statics().contains(column.name());
    Rewriter.TemplateBuilder read =
        rewriter.template().add("SELECT " + CqlNames.cql(column.name()) + " FROM " + table.cql());
    String keyword = " WHERE ";
    for (Relation relation : where) {
      if (!isStatic
          || (relation.left() instanceof Term.Column key
              && table.schema().partitionKey().contains(key.name()))) {
        read.add(keyword).add(relation.span());
        keyword = " AND ";
      }
    }
    if (keyword.equals(" WHERE ")) {
      throw new Refusal("A conditional write to " + table.cql() + " needs its partition key");
    }
    return read.add(" LIMIT 1").build();
  }
}
