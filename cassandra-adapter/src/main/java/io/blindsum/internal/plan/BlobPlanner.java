package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Lets only bytes reach a {@code blob} column that this client does not encrypt. The server takes
 * any bound value for a blob, so a client with a stale policy would else store its plaintext among
 * the cells. Constants are checked here, and markers are left to {@link BlobValues}.
 */
record BlobPlanner(Rewriter rewriter, ExpectedTable table) {

  void plan(Command.OnTable statement) {
    if (statement instanceof Command.Select select) {
      select.where().forEach(this::plan);
    } else if (statement instanceof Command.CreateView view) {
      view.where().forEach(this::plan);
    } else if (statement instanceof Command.Insert insert) {
      planEach(insert.columns(), insert.values(), i -> insert.columns().get(i).asInternal());
    } else if (statement instanceof Command.InsertJson insert) {
      planDocument(insert.document());
    } else if (statement instanceof Command.Update update) {
      update.assignments().forEach(each -> plan(each.target(), each.value()));
      update.where().forEach(this::plan);
      update.conditions().forEach(this::plan);
    } else if (statement instanceof Command.Delete delete) {
      delete.targets().forEach(this::wholeColumn);
      delete.where().forEach(this::plan);
      delete.conditions().forEach(this::plan);
    }
  }

  private void plan(Term target, Term value) {
    CqlIdentifier column = wholeColumn(target);
    planValue(column, value, column.asInternal());
  }

  private void plan(Relation relation) {
    Term left = relation.left();
    Term right = relation.right();
    List<CqlIdentifier> columns = left.columnNames();
    // Not noneMatch: every column must be looked up, so that an unknown one is refused.
    if (columns.stream().filter(this::isClearBlob).toList().isEmpty()) {
      return;
    } else if (left instanceof Term.Call) {
      if (right instanceof Term.Call token && token.nativeName().equals("token")) {
        planEach(columns, token.children(), i -> "arg" + i + "(system.token)");
      }
      return;
    }
    String name = columns.stream().map(CqlIdentifier::asInternal).collect(joining(","));
    String receiver = left instanceof Term.Tuple ? "(" + name + ")" : name;
    if (relation.operator() != Relation.Operator.IN) {
      planOperand(left, columns, right, receiver);
    } else if (right instanceof Term.Marker marker) {
      expect(marker, "in(" + receiver + ")", columns, DataTypes.listOf(typeOf(left, columns)));
    } else {
      right.children().forEach(candidate -> planOperand(left, columns, candidate, receiver));
    }
  }

  private void planOperand(Term left, List<CqlIdentifier> columns, Term right, String receiver) {
    if (!(left instanceof Term.Tuple)) {
      plan(left, right);
    } else if (right instanceof Term.Marker marker) {
      expect(marker, receiver, columns, typeOf(left, columns));
    } else if (right instanceof Term.Tuple) {
      planEach(columns, right.children(), i -> columns.get(i).asInternal());
    } else {
      throw BlobValues.notBytes(labelOf(columns));
    }
  }

  private void planEach(
      List<CqlIdentifier> columns, List<Term> values, IntFunction<String> receivers) {
    if (columns.size() != values.size() && columns.stream().anyMatch(this::isClearBlob)) {
      throw WherePlanner.unmatched(table.name().toString(), columns.size(), values.size());
    }
    for (int i = 0; i < Math.min(columns.size(), values.size()); i++) {
      planValue(columns.get(i), values.get(i), receivers.apply(i));
    }
  }

  /** A function's result passes, since calling one such as {@code textAsBlob} is no mistake. */
  private void planValue(CqlIdentifier column, Term value, String receiver) {
    if (!isClearBlob(column)) {
      return;
    } else if (value instanceof Term.Marker marker) {
      expect(marker, receiver, List.of(column), DataTypes.BLOB);
    } else if (value instanceof Term.Hint
        || (value instanceof Term.Tuple && value.children().size() == 1)) {
      planValue(column, value.children().get(0), receiver);
    } else if (value instanceof Term.Call call) {
      if (call.nativeName().equals("fromjson") && call.children().size() == 1) {
        String argument = "arg0(system." + call.name().asInternal() + ")";
        planJson(call.children().get(0), argument, new BlobValues.JsonValue(table.label(column)));
      }
    } else if (!(value instanceof Term.Null)
        && !(value instanceof Term.Constant constant
            && constant.kind() == Term.Constant.ConstantKind.HEX)) {
      throw BlobValues.notBytes(table.label(column));
    }
  }

  private void planDocument(Term document) {
    Map<CqlIdentifier, String> blobs = new HashMap<>();
    for (CqlIdentifier column : table.schema().columns().keySet()) {
      if (table.isClearBlob(column)) {
        blobs.put(column, table.label(column));
      }
    }
    if (!blobs.isEmpty()) {
      planJson(document, "[json]", new BlobValues.JsonDocument(table.name(), Map.copyOf(blobs)));
    }
  }

  private void planJson(Term json, String receiver, BlobValues.JsonRule rule) {
    if (json instanceof Term.Hint || (json instanceof Term.Tuple && json.children().size() == 1)) {
      planJson(json.children().get(0), receiver, rule);
    } else if (json instanceof Term.Marker marker) {
      rewriter.expect(BlobValues.BlobMarker.of(marker, receiver, rule));
    } else if (json instanceof Term.Constant constant) {
      rule.check(constant.text());
      rewriter.dependOnConstants();
    }
  }

  private void expect(
      Term.Marker marker, String receiver, List<CqlIdentifier> columns, DataType type) {
    rewriter.expect(
        BlobValues.BlobMarker.of(marker, receiver, new BlobValues.Typed(labelOf(columns), type)));
  }

  /** The column of a target, which must be all of it if it is a blob. */
  private CqlIdentifier wholeColumn(Term target) {
    CqlIdentifier column = target.columnNames().get(0);
    if (isClearBlob(column) && target instanceof Term.Part) {
      throw BlobValues.notBytes(table.label(column));
    }
    return column;
  }

  /** The type of an operand, in which only the blobs that must be checked are blobs. */
  private DataType typeOf(Term left, List<CqlIdentifier> columns) {
    if (!(left instanceof Term.Tuple)) {
      wholeColumn(left);
      return DataTypes.BLOB;
    }
    return DataTypes.tupleOf(
        columns.stream()
            .map(column -> isClearBlob(column) ? DataTypes.BLOB : DataTypes.TEXT)
            .toArray(DataType[]::new));
  }

  private String labelOf(List<CqlIdentifier> columns) {
    return table.label(columns.stream().filter(this::isClearBlob).findFirst().orElseThrow());
  }

  /** A column that the schema lacks may be a new blob, so it gets no value. */
  private boolean isClearBlob(CqlIdentifier column) {
    if (!table.schema().columns().containsKey(column)) {
      SchemaMismatch undefined = ProtectedTable.undefined(column, table.name().toString());
      throw AgreementPlanner.refusal(table, String.valueOf(undefined.getMessage()));
    }
    return table.isClearBlob(column);
  }
}
