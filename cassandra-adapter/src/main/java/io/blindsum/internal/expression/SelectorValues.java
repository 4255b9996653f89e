package io.blindsum.internal.expression;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The constants and bind markers of a statement's expressions. They stay on the client, since the
 * 0.9 of {@code salary * 0.9} may be as private as the salary. Thread-safe once all have been
 * added.
 */
public final class SelectorValues {
  /** Whether a value may be missing. */
  enum Absence {
    NEVER,
    NULL,
    UNSET
  }

  private record SelectorValue(Term term, DataType type, Absence allowed) {}

  private final List<SelectorValue> values = new ArrayList<>();
  private final List<Literals.TypedMarker> markers = new ArrayList<>();

  /**
   * Adds a term whose anonymous marker would be called {@code receiver}. Unset evaluates to null.
   */
  Expression add(Term term, DataType type, String receiver, Absence allowed) {
    markers.addAll(Literals.markerTypes(term, type, CqlIdentifier.fromInternal(receiver)));
    int index = values.size();
    values.add(new SelectorValue(term, CqlTypes.frozen(type), allowed));
    return new Expression(type, nameOf(term), scope -> scope.constants().get(index));
  }

  public List<Literals.TypedMarker> markers() {
    return List.copyOf(markers);
  }

  /**
   * The values for one run of the statement.
   *
   * @throws InvalidValueException if one does not fit its type, or is missing
   */
  public ByteRow evaluate(Literals.Markers bound) {
    ByteRow row = new ByteRow(new ByteBuffer[values.size()]);
    for (int i = 0; i < row.size(); i++) {
      SelectorValue wanted = values.get(i);
      ByteBuffer value = Literals.encode(wanted.term(), wanted.type(), bound);
      if (value != null && !ByteRow.isUnset(value)) {
        row.set(i, Values.canonical(wanted.type(), value));
      } else if (wanted.allowed() != (value == null ? Absence.NULL : Absence.UNSET)) {
        throw new InvalidValueException(
            value == null
                ? "the key of an element or a slice is null"
                : "a bind marker is not set");
      }
    }
    return row;
  }

  /** A value as Cassandra spells it in the name of a column. */
  private static String nameOf(Term term) {
    if (term instanceof Term.Constant constant) {
      return constant.kind() == Term.Constant.ConstantKind.STRING
          ? "'" + constant.text() + "'"
          : constant.text();
    } else if (term instanceof Term.Hint hint) {
      return "(" + hint.type().toLowerCase(Locale.ROOT) + ")" + nameOf(hint.operand());
    } else if (term instanceof Term.UdtLiteral literal) {
      return literal.fields().stream()
          .map(field -> field.getKey().asInternal() + ": " + nameOf(field.getValue()))
          .collect(joining(", ", "{", "}"));
    } else if (term instanceof Term.Marker || term instanceof Term.Null) {
      return term instanceof Term.Marker ? "?" : "NULL";
    }
    String inside = nameOf(term, term.children().stream().map(SelectorValues::nameOf).toList());
    return term instanceof Term.Call call ? call.name().asInternal() + inside : inside;
  }

  /** The name of a collection, a tuple or some arguments, given those of their parts. */
  static String nameOf(Term term, List<String> parts) {
    if (term instanceof Term.MapLiteral) {
      return IntStream.range(0, parts.size() / 2)
          .mapToObj(i -> parts.get(2 * i) + ": " + parts.get(2 * i + 1))
          .collect(joining(", ", "{", "}"));
    }
    String all = String.join(", ", parts);
    return term instanceof Term.ListLiteral
        ? "[" + all + "]"
        : term instanceof Term.SetLiteral ? "{" + all + "}" : "(" + all + ")";
  }
}
