package io.blindsum.internal.expression;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import io.blindsum.internal.cql.Accessor;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a formula its type and its name, and chooses its functions. */
public record ExpressionCompiler(
    SelectorFormula formula, List<Expression> slots, SelectorValues values) {
  /**
   * Compiles the formula, and adds its constants and markers to the values.
   *
   * @throws InvalidValueException if Cassandra would reject it on a plain table
   */
  public Expression compile() {
    return operand(formula.term()).settle();
  }

  private Operand operand(Term term) {
    Integer slot = formula.slots().get(term);
    if (slot != null) {
      return new Operand.TypedOperand(slots.get(slot));
    } else if (term instanceof Term.Constant
        || term instanceof Term.Marker
        || term instanceof Term.Null) {
      return new Operand.ScalarLiteral(term, values);
    } else if (term instanceof Term.Tuple && term.children().size() == 1) {
      return new Operand.Bracketed(operand(term.children().get(0)));
    } else if (term instanceof Term.Tuple
        || term instanceof Term.ListLiteral
        || term instanceof Term.SetLiteral
        || term instanceof Term.MapLiteral) {
      List<@Nullable Operand> parts = new ArrayList<>();
      for (Term part : term.children()) {
        parts.add(
            part instanceof Term.Column && !formula.slots().containsKey(part)
                ? null
                : operand(part));
      }
      return new CompositeLiteral(term, parts);
    }
    return new Operand.TypedOperand(typed(term));
  }

  private Expression typed(Term term) {
    if (term instanceof Term.Part part) {
      return part(operand(part.whole()).settle(), part.accessor());
    }
    List<Operand> operands = term.children().stream().map(this::operand).toList();
    if (term instanceof Term.Arithmetic operation) {
      char operator = operation.operator();
      return Signature.choose("The operator " + operator, Operators.binary(operator), operands)
          .call(operands, names -> String.join(" " + operator + " ", names));
    } else if (term instanceof Term.Negation) {
      return Signature.choose("The sign -", Operators.negation(), operands)
          .call(operands, names -> "-" + names.get(0));
    } else if (term instanceof Term.Cast cast) {
      return cast(operands.get(0).settle(), CqlTypes.parse(cast.type()));
    } else if (term instanceof Term.Hint hint) {
      DataType type = requireNonNull(formula.hints().get(hint.type()));
      Expression value = operands.get(0).require(type);
      return new Expression(
          CqlTypes.frozen(type),
          "(" + type.asCql(true, true) + ")" + value.name(),
          value.evaluator());
    }
    Term.Call call = (Term.Call) term;
    Integer time = formula.cellTimes().get(call);
    if (time != null) {
      return cellTime(call, operands.get(0).settle(), slots.get(time));
    }
    String name = call.name().asInternal();
    return Signature.choose(name, ScalarFunctions.overloads(call.nativeName(), operands), operands)
        .call(operands, names -> "system." + name + "(" + String.join(", ", names) + ")");
  }

  /** A cast that changes nothing does not show in the name either. */
  private static Expression cast(Expression value, DataType type) {
    if (value.type().equals(type)) {
      return value;
    }
    String target = CqlTypes.canonicalName(type);
    List<Operand> operand = List.of(new Operand.TypedOperand(value));
    return Signature.choose("A cast to " + target, Operators.cast(type), operand)
        .call(operand, names -> "cast(" + names.get(0) + " as " + target + ")");
  }

  private Expression part(Expression whole, Accessor accessor) {
    DataType type = whole.type();
    if (accessor instanceof Accessor.FieldName field) {
      int index = Parts.fieldIndex(type, field.name());
      return whole.map(
          Parts.fieldType(type, index),
          whole.name() + "." + field.name().asInternal(),
          (value, scope) -> Values.fields(type, value).get(index));
    } else if (!(type instanceof SetType || type instanceof MapType)) {
      throw new InvalidValueException(
          "only a set or a map has elements and slices to select, not a "
              + CqlTypes.canonicalName(type));
    } else if (accessor instanceof Accessor.ElementKey element) {
      Expression key = key(whole, element.key(), SelectorValues.Absence.NEVER);
      return whole.map(
          Parts.valueType(type),
          whole.name() + "[" + key.name() + "]",
          (value, scope) -> Parts.element(type, value, requireNonNull(key.evaluate(scope))));
    }
    Accessor.KeyRange range = (Accessor.KeyRange) accessor;
    Expression from = key(whole, range.from(), SelectorValues.Absence.UNSET);
    Expression to = key(whole, range.to(), SelectorValues.Absence.UNSET);
    return whole.map(
        type,
        whole.name() + "[" + from.name() + ".." + to.name() + "]",
        (value, scope) -> Parts.slice(type, value, from.evaluate(scope), to.evaluate(scope)));
  }

  private Expression key(
      Expression collection, @Nullable Term key, SelectorValues.Absence allowed) {
    DataType type = Parts.keyType(collection.type());
    String receiver =
        (collection.type() instanceof MapType ? "key(" : "value(") + collection.name() + ")";
    return key == null
        ? new Expression(type, "", scope -> null)
        : values.add(key, type, receiver, allowed);
  }

  /**
   * A plain table has a time for each element of what is not frozen. Here they all have the cell's.
   */
  private static Expression cellTime(Term.Call call, Expression value, Expression time) {
    String function = call.nativeName();
    DataType type = value.type();
    String name = function + "(" + value.name() + ")";
    if (function.equals("maxwritetime") || !CqlTypes.isMultiCell(type)) {
      boolean slice =
          call.children().get(0) instanceof Term.Part part
              && part.accessor() instanceof Accessor.KeyRange;
      return value.map(
          time.type(),
          name,
          (present, scope) -> slice && Parts.size(present) == 0 ? null : time.evaluate(scope));
    }
    return value.map(
        DataTypes.listOf(time.type()),
        name,
        (present, scope) -> {
          ByteBuffer shared = time.evaluate(scope);
          if (Parts.isCollection(type)) {
            return Values.pack(Collections.nCopies(Parts.size(present), shared));
          }
          List<@Nullable ByteBuffer> times = Values.fields(type, present);
          times.replaceAll(field -> field == null ? null : shared);
          return Values.pack(times);
        });
  }
}
