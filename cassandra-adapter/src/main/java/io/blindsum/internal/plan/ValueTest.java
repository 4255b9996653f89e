package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import io.blindsum.internal.cql.Accessor;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Parts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A relation on an encrypted value that the client evaluates, in WHERE or in IF. Its terms are
 * never sent. Immutable.
 *
 * @param label names the columns, for messages
 * @param type that of the whole value, which is a tuple if the relation has several columns
 * @param part the element or field that is tested, or null for the whole
 */
public record ValueTest(
    String label, DataType type, @Nullable Accessor part, Operator operator, Term operand) {

  /** Checks a relation's types, and keeps its terms on the client. */
  static ValueTest plan(Rewriter rewriter, ProtectedTable table, Relation relation) {
    List<CqlIdentifier> columns = relation.left().columnNames();
    ProtectedColumn encrypted = table.encryptedIn(relation.left()).get(0);
    boolean tuple = relation.left() instanceof Term.Tuple;
    ValueTest test =
        new ValueTest(
            encrypted.label(),
            tuple
                ? DataTypes.tupleOf(columns.stream().map(table::typeOf).toArray(DataType[]::new))
                : encrypted.type(),
            relation.left() instanceof Term.Part part ? part.accessor() : null,
            relation.operator(),
            relation.right());
    try {
      test.requireFittingType();
    } catch (InvalidValueException e) {
      throw new Refusal("Invalid test of " + encrypted.label() + ": " + e.getMessage());
    }
    if (tuple && relation.right() instanceof Term.Tuple values) {
      if (values.children().size() != columns.size()) {
        throw WherePlanner.unmatched(table.cql(), columns.size(), values.children().size());
      }
      for (int i = 0; i < columns.size(); i++) {
        rewriter.keepOnClient(
            table,
            values.children().get(i),
            table.typeOf(columns.get(i)),
            columns.get(i).asInternal());
      }
    } else {
      String names = columns.stream().map(CqlIdentifier::asInternal).collect(joining(","));
      test.keepOnClient(rewriter, table, tuple ? "(" + names + ")" : names);
    }
    return test;
  }

  /** The type of what is tested. */
  private DataType subjectType() {
    if (part instanceof Accessor.FieldName field) {
      return Parts.fieldType(type, Parts.fieldIndex(type, field.name()));
    }
    return part == null ? type : Parts.valueType(type);
  }

  /** The type of the operand, or of each of those of IN. */
  public DataType operandType() {
    return switch (operator) {
      case CONTAINS -> Parts.valueType(type);
      case CONTAINS_KEY -> Parts.keyType(type);
      default -> subjectType();
    };
  }

  private void requireFittingType() {
    String lacks = null;
    if (part instanceof Accessor.ElementKey
        && !(type instanceof ListType || type instanceof MapType)) {
      lacks = "has no elements to test by a key or an index";
    } else if (operator == Operator.CONTAINS
        ? !Parts.isCollection(type)
        : operator == Operator.CONTAINS_KEY && !(type instanceof MapType)) {
      lacks = "does not support " + operator.symbol();
    } else if (CqlTypes.contains(subjectType(), DataTypes.DURATION) && operator.isBound()) {
      lacks = "cannot be tested with " + operator.symbol() + ", since durations have no order";
    }
    if (lacks != null) {
      throw new InvalidValueException("a " + CqlTypes.canonicalName(type) + " " + lacks);
    }
  }

  /** Describes the markers under the names that Cassandra gives them. */
  private void keepOnClient(Rewriter rewriter, ProtectedTable table, String column) {
    String receiver = column;
    if (part instanceof Accessor.ElementKey element) {
      rewriter.keepOnClient(
          table,
          element.key(),
          Parts.keyType(type),
          (type instanceof ListType ? "idx(" : "key(") + column + ")");
      receiver = "value(" + column + ")";
    } else if (part instanceof Accessor.FieldName field) {
      receiver = column + "." + field.name().asInternal();
    } else if (operator.isContains()) {
      receiver = (operator == Operator.CONTAINS ? "value(" : "key(") + column + ")";
    }
    if (operator == Operator.IN && operand instanceof Term.Marker) {
      rewriter.keepOnClient(
          table, operand, DataTypes.listOf(operandType()), "in(" + receiver + ")");
      return;
    }
    for (Term value : operator == Operator.IN ? operand.children() : List.of(operand)) {
      rewriter.keepOnClient(table, value, operandType(), receiver);
    }
  }
}
