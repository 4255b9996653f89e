package io.blindsum.internal.expression;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tuple, a collection, a vector or a user type's value whose parts are selectors, as in {@code
 * [a, b]}.
 *
 * @param parts one for each of the term's children, or null for a name that can only be a field's
 */
record CompositeLiteral(Term term, List<@Nullable Operand> parts) implements Operand {
  @Override
  public Fit fit(DataType type) {
    List<@Nullable DataType> types = partTypes(type);
    if (types == null) {
      return Fit.NONE;
    }
    for (int i = 0; i < parts.size(); i++) {
      DataType wanted = types.get(i);
      Operand part = parts.get(i);
      if (wanted != null && (part == null || part.fit(wanted) == Fit.NONE)) {
        return Fit.NONE;
      }
    }
    return Fit.LOOSE;
  }

  @Override
  public @Nullable DataType preferredType() {
    List<DataType> known =
        parts.stream()
            .filter(Objects::nonNull)
            .sorted(
                Comparator.comparing(
                    part -> part instanceof ScalarLiteral && !(term instanceof Term.Tuple)))
            .map(Operand::preferredType)
            .filter(Objects::nonNull)
            .map(CqlTypes::frozen)
            .toList();
    if (known.isEmpty() || term instanceof Term.MapLiteral) {
      return null;
    } else if (term instanceof Term.Tuple) {
      return known.size() < parts.size() ? null : DataTypes.tupleOf(known.toArray(DataType[]::new));
    }
    return term instanceof Term.ListLiteral
        ? DataTypes.listOf(known.get(0))
        : DataTypes.setOf(known.get(0));
  }

  @Override
  public String describe() {
    return "a literal with these parts";
  }

  @Override
  public Expression as(DataType type) {
    List<@Nullable DataType> types = requireNonNull(partTypes(type));
    List<String> names = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    List<Integer> fields = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      DataType wanted = types.get(i);
      if (wanted == null) {
        names.add(fieldAt(i).asInternal());
        fields.add(Parts.fieldIndex(type, fieldAt(i)));
      } else {
        Expression part = requireNonNull(parts.get(i)).as(wanted);
        names.add(part.name());
        values.add(part);
      }
    }
    return new Expression(
        type,
        SelectorValues.nameOf(term, names),
        scope -> {
          List<@Nullable ByteBuffer> given = new ArrayList<>(values.size());
          values.forEach(value -> given.add(value.evaluate(scope)));
          return pack(type, given, fields);
        });
  }

  /**
   * What each part must be, with null for a field's name; or null if no such literal has this type.
   */
  private @Nullable List<@Nullable DataType> partTypes(DataType type) {
    List<@Nullable DataType> types = new ArrayList<>();
    if (term instanceof Term.Tuple
        && type instanceof TupleType tuple
        && parts.size() <= tuple.getComponentTypes().size()) {
      types.addAll(tuple.getComponentTypes());
    } else if (term instanceof Term.MapLiteral && type instanceof UserDefinedType) {
      for (int i = 0; i < parts.size(); i += 2) {
        types.add(null);
        types.add(Parts.fieldType(type, Parts.fieldIndex(type, fieldAt(i))));
      }
    } else if (type instanceof MapType map
        && (term instanceof Term.MapLiteral
            || (term instanceof Term.SetLiteral && parts.isEmpty()))) {
      parts.forEach(
          part -> types.add(types.size() % 2 == 0 ? map.getKeyType() : map.getValueType()));
    } else if (term instanceof Term.SetLiteral
        ? type instanceof SetType
        : term instanceof Term.ListLiteral && holdsList(type)) {
      types.addAll(Collections.nCopies(parts.size(), Parts.valueType(type)));
    } else {
      return null;
    }
    return types;
  }

  private boolean holdsList(DataType type) {
    return type instanceof ListType
        || (type instanceof VectorType vector && vector.getDimensions() == parts.size());
  }

  private CqlIdentifier fieldAt(int index) {
    if (((Term.MapLiteral) term).entries().get(index / 2).getKey() instanceof Term.Column field) {
      return field.name();
    }
    throw new InvalidValueException(
        "the keys in a user type's value must be the names of its fields");
  }

  private static ByteBuffer pack(
      DataType type, List<@Nullable ByteBuffer> given, List<Integer> fields) {
    if (type instanceof UserDefinedType user) {
      ByteRow value = new ByteRow(new ByteBuffer[user.getFieldTypes().size()]);
      IntStream.range(0, fields.size()).forEach(i -> value.set(fields.get(i), given.get(i)));
      return Values.packFields(value.asList());
    } else if (type instanceof TupleType) {
      return Values.packFields(given);
    } else if (type instanceof ListType) {
      return Values.pack(given);
    }
    int width = type instanceof MapType ? 2 : 1;
    if (IntStream.range(0, given.size() / width).anyMatch(i -> given.get(width * i) == null)) {
      throw new InvalidValueException("a " + CqlTypes.canonicalName(type) + " cannot hold a null");
    }
    return Values.collect(type, given);
  }
}
