package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans the {@link Mirror} of one statement, which may be a batch. Not thread-safe. */
final class MirrorPlanner {
  private static final Set<String> UNREPEATABLE_FUNCTIONS =
      Set.of("now", "uuid", "currenttimeuuid", "currenttimestamp", "currentdate", "currenttime");

  private final Rewriter original;
  private final Rewriter repeat;
  private final Schema schema;
  private final List<Mirror.WrittenRow> rows = new ArrayList<>();
  private int writes;
  private boolean conditional;

  MirrorPlanner(Rewriter original, Schema schema) {
    this.schema = schema;
    this.original = original;
    this.repeat = original.another();
  }

  /** Adds a write to a table that is being migrated, before it is planned for the old table. */
  void add(Command.Modification write, DualWrite tables) {
    ProtectedTable table = tables.target();
    writes++;
    conditional |= write.conditional();
    Map<CqlIdentifier, Term> values = valuesOf(write, table);
    values.forEach((column, value) -> evaluateOnce(tables, column, value));
    repeat.replace(write.table().span(), table.cql());
    new WritePlanner(repeat, table, schema).plan(write);
    rowOf(write, tables, values).ifPresent(rows::add);
  }

  /** Leaves a statement of a batch out, since its table is not being migrated. */
  void skip(Span statement) {
    repeat.replace(statement, "");
  }

  Optional<Mirror> plan() {
    if (writes == 0) {
      return Optional.empty();
    }
    boolean allKeyed = rows.size() == writes;
    if (conditional && !allKeyed) {
      throw Mirror.notKeyed();
    }
    Template whole = repeat.whole();
    List<Parameter> cells =
        whole.parameters().stream().filter(each -> !(each instanceof Parameter.Expected)).toList();
    return Optional.of(
        new Mirror(
            conditional ? Optional.empty() : Optional.of(whole),
            new Template("", cells),
            allKeyed ? Optional.of(List.copyOf(rows)) : Optional.empty()));
  }

  /** The term that the statement gives, or compares with {@code =}, for each whole column. */
  private static Map<CqlIdentifier, Term> valuesOf(
      Command.Modification write, ProtectedTable table) {
    Map<CqlIdentifier, Term> values = new HashMap<>();
    List<Relation> where = List.of();
    if (write instanceof Command.Insert insert) {
      for (int i = 0; i < Math.min(insert.columns().size(), insert.values().size()); i++) {
        values.put(insert.columns().get(i), insert.values().get(i));
      }
    } else if (write instanceof Command.Update update) {
      where = update.where();
      for (Command.Assignment assignment : update.assignments()) {
        if (assignment.target() instanceof Term.Column column && !assignment.relative()) {
          values.put(column.name(), assignment.value());
        } else {
          requireRepeatable(table, assignment.target());
          requireRepeatable(table, assignment.value());
        }
      }
    } else if (write instanceof Command.Delete delete) {
      where = delete.where();
      delete.targets().forEach(target -> requireRepeatable(table, target));
    }
    for (Relation relation : where) {
      if (relation.operator() == Relation.Operator.EQUAL
          && relation.left() instanceof Term.Column column) {
        values.put(column.name(), relation.right());
      } else {
        requireRepeatable(table, relation.right());
      }
    }
    return values;
  }

  /** Both tables must get the same {@code uuid()} or {@code now()}, so the client makes it. */
  private void evaluateOnce(DualWrite tables, CqlIdentifier column, Term value) {
    ProtectedTable table = tables.target();
    boolean isNow =
        value instanceof Term.Constant constant
            && constant.text().equalsIgnoreCase("now")
            && table.typeOf(column).equals(DataTypes.TIMESTAMP);
    if (isNow || isUnrepeatable(value)) {
      Parameter once = new Parameter.Evaluated(value, table.typeOf(column));
      repeat.replace(value.span(), "?", once);
      if (tables.source().column(column) == null) {
        original.keepOnClient(table, value, table.typeOf(column), column.asInternal());
        original.replace(value.span(), "?", once);
      }
    }
  }

  private static void requireRepeatable(ProtectedTable table, Term term) {
    boolean byPosition =
        term instanceof Term.Part part
            && part.whole() instanceof Term.Column column
            && table.typeOf(column.name()) instanceof ListType;
    if (byPosition || isUnrepeatable(term)) {
      throw new Refusal(
          table.label()
              + " is being migrated, and "
              + (byPosition
                  ? "a list's position"
                  : "a generated value inside a collection or range")
              + " may differ between its two tables. Write the whole value");
    }
  }

  private static boolean isUnrepeatable(Term term) {
    return term.find(Term.Call.class).stream()
        .anyMatch(call -> UNREPEATABLE_FUNCTIONS.contains(call.nativeName()));
  }

  private static Optional<Mirror.WrittenRow> rowOf(
      Command.Modification write, DualWrite tables, Map<CqlIdentifier, Term> values) {
    ProtectedTable table = tables.target();
    if (write instanceof Command.InsertJson insert) {
      return Optional.of(new Mirror.InDocument(tables, insert.document()));
    }
    List<CqlIdentifier> key = table.schema().primaryKey();
    if (!values.keySet().containsAll(key) && writesOnlyStatics(write, table)) {
      key = table.schema().partitionKey();
    }
    return values.keySet().containsAll(key)
        ? Optional.of(new Mirror.Keyed(tables, key.stream().map(values::get).toList()))
        : Optional.empty();
  }

  private static boolean writesOnlyStatics(Command.Modification write, ProtectedTable table) {
    List<Term> targets = List.of();
    if (write instanceof Command.Update update) {
      targets = update.assignments().stream().map(Command.Assignment::target).toList();
    } else if (write instanceof Command.Delete delete) {
      targets = delete.targets();
    }
    return write instanceof Command.Insert
        || (!targets.isEmpty()
            && targets.stream()
                .map(target -> target.columnNames().get(0))
                .allMatch(table.schema().statics()::contains));
  }
}
