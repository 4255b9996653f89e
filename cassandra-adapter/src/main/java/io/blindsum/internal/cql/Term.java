package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value or a selector. Only a selector, or the left side of a {@link Relation} or an assignment,
 * holds a {@link Column}, a {@link CountAll} or an access to a part of one. Immutable.
 */
public sealed interface Term {
  Span span();

  /** The terms directly inside this one, in the order of the text. */
  default List<Term> children() {
    return List.of();
  }

  /** This term and all inside it that are of one kind, in the order of the text. */
  default <T extends Term> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    if (kind.isInstance(this)) {
      found.add(kind.cast(this));
    }
    for (Term child : children()) {
      found.addAll(child.find(kind));
    }
    return found;
  }

  /** The columns that this term names, in the order of the text. */
  default List<CqlIdentifier> columnNames() {
    return find(Column.class).stream().map(Column::name).toList();
  }

  /** A constant. A string's {@code text} has lost its quotes and escapes; others are as written. */
  record Constant(Span span, ConstantKind kind, String text) implements Term {
    /** How a constant is written. {@code FLOAT} includes NaN and the infinities. */
    public enum ConstantKind {
      STRING,
      INTEGER,
      FLOAT,
      BOOLEAN,
      DURATION,
      UUID,
      HEX
    }

    /** Leaves out the text, which may be a secret. */
    @Override
    public String toString() {
      return kind + " constant";
    }
  }

  /** The word {@code NULL}. */
  record Null(Span span) implements Term {}

  /** {@code ?} or {@code :name}; {@code index} counts the statement's markers from zero. */
  record Marker(Span span, int index, @Nullable CqlIdentifier name) implements Term {}

  /** {@code [a, b]}: a list or a vector. Also the candidates of {@code IN (a, b)}. */
  record ListLiteral(Span span, List<Term> children) implements Term {}

  /** <code>{a, b}</code>. Empty braces, which may mean a map, are read as this too. */
  record SetLiteral(Span span, List<Term> children) implements Term {}

  /** <code>{a: b}</code>. In a selector, a user-defined type's literal is read as this too. */
  record MapLiteral(Span span, List<Map.Entry<Term, Term>> entries) implements Term {
    @Override
    public List<Term> children() {
      List<Term> children = new ArrayList<>();
      for (Map.Entry<Term, Term> entry : entries) {
        children.add(entry.getKey());
        children.add(entry.getValue());
      }
      return children;
    }
  }

  /** <code>{field: a}</code>. */
  record UdtLiteral(Span span, List<Map.Entry<CqlIdentifier, Term>> fields) implements Term {
    @Override
    public List<Term> children() {
      return fields.stream().map(Map.Entry::getValue).toList();
    }
  }

  /** {@code (a, b)}. With one child it is a tuple or mere brackets, as the receiving type says. */
  record Tuple(Span span, List<Term> children) implements Term {}

  /** {@code (type) operand}. */
  record Hint(Span span, String type, Term operand) implements Term {
    @Override
    public List<Term> children() {
      return List.of(operand);
    }
  }

  /** {@code CAST(operand AS type)}, with the type in lower case. */
  record Cast(Span span, Term operand, String type) implements Term {
    @Override
    public List<Term> children() {
      return List.of(operand);
    }
  }

  /** A call of a function or an aggregate; {@code writetime} and {@code ttl} are read as calls. */
  record Call(Span span, @Nullable CqlIdentifier keyspace, CqlIdentifier name, List<Term> children)
      implements Term {
    private static final Set<String> NATIVE_AGGREGATES =
        Set.of("sum", "avg", "count", "countrows", "min", "max");

    public boolean isNativeAggregate() {
      return NATIVE_AGGREGATES.contains(nativeName());
    }

    /**
     * The name without underscores, since Cassandra has both {@code to_json} and {@code toJson}, or
     * the empty string if the function is in a user's keyspace.
     */
    public String nativeName() {
      return keyspace == null || keyspace.asInternal().equals("system")
          ? name.asInternal().replace("_", "").toLowerCase(Locale.ROOT)
          : "";
    }
  }

  /** {@code left operator right}, where the operator is one of {@code + - * / %}. */
  record Arithmetic(Span span, Term left, char operator, Term right) implements Term {
    @Override
    public List<Term> children() {
      return List.of(left, right);
    }
  }

  /** {@code - operand}. The sign of a number is part of its {@link Constant}. */
  record Negation(Span span, Term operand) implements Term {
    @Override
    public List<Term> children() {
      return List.of(operand);
    }
  }

  /** A column's name. */
  record Column(Span span, CqlIdentifier name) implements Term {}

  /** {@code count(*)}. */
  record CountAll(Span span) implements Term {}

  /** A field, an element or a slice of a value. */
  record Part(Span span, Term whole, Accessor accessor) implements Term {
    @Override
    public List<Term> children() {
      List<Term> children = new ArrayList<>(List.of(whole));
      children.addAll(accessor.keys());
      return children;
    }
  }
}
