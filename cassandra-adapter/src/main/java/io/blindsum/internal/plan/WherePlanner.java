package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Encrypts what a WHERE clause compares with equality columns. */
record WherePlanner(Rewriter rewriter, ProtectedTable table) {

  /** Whether the server could not evaluate a relation, even with its values sealed. */
  boolean needsClient(Relation relation) {
    List<ProtectedColumn> encrypted = table.encryptedIn(relation.left());
    Operator operator = relation.operator();
    if (encrypted.isEmpty()
        || relation.left() instanceof Term.Call
        || operator == Operator.IS_NOT) {
      return false;
    }
    return relation.left() instanceof Term.Part
        || (operator != Operator.EQUAL && operator != Operator.IN)
        || !encrypted.stream().allMatch(column -> column.policy().equality());
  }

  /** Plans a relation that the server must evaluate. */
  void plan(Relation relation) {
    if (relation.operator() == Operator.INDEX_EXPRESSION) {
      throw new Refusal(
          "An index expression on "
              + table.cql()
              + " might hold the value of an encrypted column. Compare columns by name instead");
    }
    List<Term.Column> columns = relation.left().find(Term.Column.class);
    columns.forEach(column -> table.column(column.name()));
    List<ProtectedColumn> encrypted = table.encryptedIn(relation.left());
    if (relation.left() instanceof Term.Call) {
      planToken(relation, encrypted);
    } else if (needsClient(relation)) {
      throw new Refusal(
          encrypted.get(0),
          "so the server cannot find the rows of a write by this test. SELECT their keys with ALLOW FILTERING, and write to those");
    } else if (!encrypted.isEmpty() && relation.operator() != Operator.IS_NOT) {
      seal(relation);
    }
  }

  /** Encrypts the right side of a test for equal values, in WHERE or in IF. */
  void seal(Relation relation) {
    List<CqlIdentifier> names = relation.left().columnNames();
    String receiver =
        names.stream().map(CqlIdentifier::asInternal).collect(Collectors.joining(","));
    CellPlacement placement = table.placementOf(names.get(0));
    if (relation.left() instanceof Term.Tuple) {
      placement = new CellPlacement.CellTuple(names.stream().map(table::placementOf).toList());
      receiver = "(" + receiver + ")";
    }
    if (relation.operator() != Operator.IN) {
      seal(relation.right(), placement, names, receiver);
    } else if (relation.right() instanceof Term.Marker marker) {
      rewriter.seal(table, marker, new CellPlacement.CellList(placement), "in(" + receiver + ")");
    } else {
      for (Term candidate : relation.right().children()) {
        seal(candidate, placement, names, receiver);
      }
    }
  }

  private void seal(
      Term value, CellPlacement placement, List<CqlIdentifier> names, String receiver) {
    if (placement instanceof CellPlacement.CellTuple && value instanceof Term.Tuple tuple) {
      sealEach(names, tuple.children(), i -> names.get(i).asInternal());
    } else {
      rewriter.seal(table, value, placement, receiver);
    }
  }

  /** Encrypts those of the values whose columns are encrypted. */
  private void sealEach(
      List<CqlIdentifier> columns, List<Term> values, IntFunction<String> receivers) {
    if (columns.size() != values.size()) {
      throw unmatched(table.cql(), columns.size(), values.size());
    }
    for (int i = 0; i < values.size(); i++) {
      ProtectedColumn column = table.column(columns.get(i));
      if (column != null) {
        rewriter.seal(table, values.get(i), new CellPlacement.Cell(column), receivers.apply(i));
      }
    }
  }

  /** The token of an encrypted key is the token of its cells, on both sides of the relation. */
  private void planToken(Relation relation, List<ProtectedColumn> encrypted) {
    List<CqlIdentifier> named = relation.left().columnNames();
    if (encrypted.isEmpty() && !table.hasEncryptedPartitionKey()) {
      return;
    } else if (!named.equals(table.schema().partitionKey())) {
      throw new Refusal("token() takes the partition key of " + table.cql() + ", in its order");
    }
    Term right = relation.right();
    if (right instanceof Term.Call call && call.nativeName().equals("token")) {
      sealEach(named, call.children(), i -> "arg" + i + "(system.token)");
    } else if (!(right instanceof Term.Marker)
        && !(right instanceof Term.Constant token
            && token.kind() == Term.Constant.ConstantKind.INTEGER)) {
      throw new Refusal(
          encrypted.get(0), "so compare its token with token(...), a number or a bind marker");
    }
  }

  static Refusal unmatched(String table, int columns, int values) {
    return new Refusal(
        "Unmatched column names/values: %d columns of %s but %d values"
            .formatted(columns, table, values));
  }
}
