package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans INSERT, UPDATE and DELETE on a protected table. */
record WritePlanner(Rewriter rewriter, ProtectedTable table) {
  private static final Set<Operator> TESTS_OF_EQUALITY =
      Set.of(Operator.EQUAL, Operator.NOT_EQUAL, Operator.IN);

  void plan(Command.Modification write) {
    WherePlanner values = new WherePlanner(rewriter, table);
    if (write instanceof Command.Insert insert) {
      values.sealEach(insert.columns(), insert.values());
    } else if (write instanceof Command.InsertJson insert) {
      rewriter.seal(table, insert.document(), new CellPlacement.JsonInsert(table), "[json]");
    } else if (write instanceof Command.Update update) {
      update.assignments().forEach(this::planAssignment);
      values.plan(update.where());
      update.conditions().forEach(condition -> planCondition(condition, update.where(), values));
    } else {
      Command.Delete delete = (Command.Delete) write;
      delete.targets().forEach(this::wholeColumn);
      values.plan(delete.where());
      delete.conditions().forEach(condition -> planCondition(condition, delete.where(), values));
    }
  }

  private void planAssignment(Command.Assignment assignment) {
    ProtectedColumn column = wholeColumn(assignment.target());
    assignment.value().find(Term.Column.class).forEach(other -> table.column(other.name()));
    List<ProtectedColumn> operands = table.encryptedIn(assignment.value());
    if (!operands.isEmpty() || (column != null && assignment.relative())) {
      throw new Refusal(
          column != null ? column : operands.get(0),
          "so the server cannot add to it or take from it. Read the value and write the whole new"
              + " one, with an IF condition if others may write it too");
    }
    if (column != null) {
      rewriter.seal(
          table, assignment.value(), new CellPlacement.Cell(column), column.name().asInternal());
    }
  }

  /** The target's column if that is encrypted, in which case the target must be all of it. */
  private @Nullable ProtectedColumn wholeColumn(Term target) {
    ProtectedColumn column = table.column(target.find(Term.Column.class).get(0).name());
    if (column != null && target instanceof Term.Part) {
      throw new Refusal(
          column,
          "so the server cannot reach one element or field of it. Read, test or write the whole"
              + " value");
    }
    return column;
  }

  private void planCondition(Relation condition, List<Relation> where, WherePlanner values) {
    ProtectedColumn column = wholeColumn(condition.left());
    if (column == null) {
      return;
    }
    Operator operator = condition.operator();
    if (column.policy().equality() && TESTS_OF_EQUALITY.contains(operator)) {
      values.seal(condition);
      return;
    }
    Term operand = condition.right();
    DataType type = operandType(column, operator);
    String name = column.name().asInternal();
    if (operator == Operator.IN && operand instanceof Term.ListLiteral candidates) {
      candidates.children().forEach(one -> rewriter.keepOnClient(table, one, column.type(), name));
    } else {
      rewriter.keepOnClient(table, operand, type, receiver(name, operator));
    }
    rewriter.guard(
        condition.span(),
        new ClientCondition(column, operator, operand, type, readOf(column, where)));
  }

  private static String receiver(String column, Operator operator) {
    return switch (operator) {
      case IN -> "in(" + column + ")";
      case CONTAINS -> "value(" + column + ")";
      case CONTAINS_KEY -> "key(" + column + ")";
      default -> column;
    };
  }

  private static DataType operandType(ProtectedColumn column, Operator operator) {
    DataType type = column.type();
    if (operator == Operator.IN) {
      return DataTypes.listOf(type);
    } else if (operator != Operator.CONTAINS && operator != Operator.CONTAINS_KEY) {
      if (!TESTS_OF_EQUALITY.contains(operator) && type.equals(DataTypes.DURATION)) {
        throw new Refusal(column, "and durations have no order. Test it with =, != or IN");
      }
      return type;
    } else if (type instanceof MapType map) {
      return operator == Operator.CONTAINS ? map.getValueType() : map.getKeyType();
    } else if (operator == Operator.CONTAINS && type instanceof ListType list) {
      return list.getElementType();
    } else if (operator == Operator.CONTAINS && type instanceof SetType set) {
      return set.getElementType();
    }
    throw new Refusal(column, "and its type does not support " + operator.symbol());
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
