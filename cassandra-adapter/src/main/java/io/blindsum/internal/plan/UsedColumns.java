package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the columns that a read or a write uses. */
final class UsedColumns {

  private UsedColumns() {}

  /** Whether a statement may send, test or return a column's value. It errs towards yes. */
  static Predicate<CqlIdentifier> of(Command.OnTable statement) {
    List<Term> terms = new ArrayList<>();
    List<Relation> relations = new ArrayList<>();
    Set<CqlIdentifier> names = new HashSet<>();
    if (statement instanceof Command.Select select && !select.selectors().isEmpty()) {
      select.selectors().forEach(selector -> terms.add(selector.term()));
      select.orderBy().forEach(ordering -> names.add(ordering.column()));
      terms.addAll(select.groupBy());
      relations.addAll(select.where());
    } else if (statement instanceof Command.Insert insert && !insert.conditional()) {
      names.addAll(insert.columns());
    } else if (statement instanceof Command.Update update) {
      update.assignments().forEach(each -> terms.addAll(List.of(each.target(), each.value())));
      relations.addAll(update.where());
      relations.addAll(update.conditions());
    } else if (statement instanceof Command.Delete delete) {
      terms.addAll(delete.targets());
      relations.addAll(delete.where());
      relations.addAll(delete.conditions());
    } else {
      return column -> true; // SELECT *, INSERT JSON, and an INSERT that may return the whole row.
    }
    for (Relation relation : relations) {
      if (relation.operator() == Relation.Operator.INDEX_EXPRESSION) {
        return column -> true;
      }
      terms.add(relation.left());
    }
    terms.forEach(term -> term.find(Term.Column.class).forEach(column -> names.add(column.name())));
    return names::contains;
  }

  /** Whether a SELECT names a column in its selectors. */
  static Predicate<CqlIdentifier> selectedBy(Command.Select select) {
    return name ->
        select.selectors().stream()
            .flatMap(selector -> selector.term().find(Term.Column.class).stream())
            .anyMatch(column -> column.name().equals(name));
  }

  /** Whether a statement may store a value in a column. */
  static Predicate<CqlIdentifier> writtenBy(Command.OnTable statement) {
    if (statement instanceof Command.Insert insert) {
      return insert.columns()::contains;
    } else if (statement instanceof Command.InsertJson || statement instanceof Command.Update) {
      return of(statement);
    }
    return column -> false;
  }
}
