package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a term of a statement on the client: constants, null, bind markers, literals of
 * collections, tuples, vectors and user types, type hints, and the {@link NativeFunction}s.
 */
public final class Literals {
  private Literals() {}

  /** Supplies the values that an application bound. */
  @FunctionalInterface
  public interface Markers {
    /** The marker's bytes as {@code type}, null, or the protocol's {@code UNSET_VALUE}. */
    @Nullable ByteBuffer value(Term.Marker marker, DataType type);
  }

  /** A bind marker, with the name and type that Cassandra would report for it. */
  public record TypedMarker(Term.Marker marker, CqlIdentifier name, DataType type) {}

  /** Whether a constant of this kind can be a value of a type. */
  public static boolean accepts(DataType type, Term.Constant.ConstantKind kind) {
    return TermCompiler.accepts(type, kind);
  }

  /** Whether Cassandra takes the bytes of one type for a value of another. */
  public static boolean isAssignable(DataType from, DataType to) {
    return TermCompiler.isAssignable(from, to);
  }

  /**
   * The bytes of a term, which the caller still passes through {@link Values#canonical}. A term
   * that is one marker gives whatever {@code markers} gives, unset included.
   *
   * @throws InvalidValueException if the term does not fit the type, or only a server could
   *     evaluate it
   */
  public static @Nullable ByteBuffer encode(Term term, DataType type, Markers markers) {
    if (term instanceof Term.Marker marker) {
      return markers.value(marker, type);
    }
    return new TermCompiler().compile(term, type, "").evaluate(markers);
  }

  /**
   * The markers of a term in the order of the text. It also checks the term's constants and types,
   * as preparing a statement does.
   *
   * @param receiver the column that the term is for, which anonymous markers are named after
   * @throws InvalidValueException as {@link #encode} does
   */
  public static List<TypedMarker> markerTypes(Term term, DataType type, CqlIdentifier receiver) {
    TermCompiler compiler = new TermCompiler();
    compiler.compile(term, type, receiver.asInternal());
    return compiler.variables();
  }
}
