package io.blindsum.internal.value;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.ASCII;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BIGINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BLOB;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DURATION;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INET;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIME;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMEUUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.cql.Term;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks one term against a type, and notes its markers. Used once, by one thread. */
final class TermCompiler {
  /** A checked term that waits only for bound values. */
  interface CompiledTerm {
    @Nullable ByteBuffer evaluate(Literals.Markers markers);
  }

  private final List<Literals.TypedMarker> variables = new ArrayList<>();

  List<Literals.TypedMarker> variables() {
    return List.copyOf(variables);
  }

  /** Compiles a term whose anonymous marker, if it is one, would be called {@code name}. */
  CompiledTerm compile(Term term, DataType type, String name) {
    if (term instanceof Term.Null) {
      return markers -> null;
    } else if (term instanceof Term.Constant constant) {
      ByteBuffer value = constant(constant, type);
      return markers -> value;
    } else if (term instanceof Term.Marker marker) {
      CqlIdentifier given = marker.name();
      variables.add(
          new Literals.TypedMarker(
              marker, given != null ? given : CqlIdentifier.fromInternal(name), type));
      return markers -> markers.value(marker, type);
    } else if (term instanceof Term.Hint hint) {
      requireAssignable(CqlTypes.parse(hint.type()), type);
      return compile(hint.operand(), type, name);
    } else if (term instanceof Term.Call call) {
      return call(call, type);
    } else if (term instanceof Term.Tuple && type instanceof TupleType tuple) {
      return tuple(term.children(), tuple, name);
    } else if (term instanceof Term.Tuple && term.children().size() == 1) {
      return compile(term.children().get(0), type, name);
    } else if (term instanceof Term.UdtLiteral literal && type instanceof UserDefinedType user) {
      return userValue(literal, user, name);
    } else if (isLiteralOf(type, term)) {
      return collection(term.children(), type, name);
    } else if (term instanceof Term.Arithmetic
        || term instanceof Term.Negation
        || term instanceof Term.Cast) {
      throw needsServer("arithmetic and CAST");
    }
    throw new InvalidValueException(
        "this kind of literal cannot be a " + CqlTypes.canonicalName(type));
  }

  private static ByteBuffer constant(Term.Constant constant, DataType type) {
    if (type instanceof TupleType) {
      return TupleConstants.parse(type, constant);
    } else if (!accepts(type, constant.kind())) {
      throw new InvalidValueException(
          "a constant of kind " + constant.kind() + " cannot be a " + CqlTypes.canonicalName(type));
    }
    return Scalars.parse(type, Scalars.textOf(constant));
  }

  static boolean accepts(DataType type, Term.Constant.ConstantKind kind) {
    int code = type.getProtocolCode();
    boolean temporal = code == DATE || code == TIME || code == TIMESTAMP;
    return switch (kind) {
      case STRING -> temporal || code == ASCII || code == VARCHAR || code == INET;
      case INTEGER -> temporal || CqlTypes.isNumeric(type);
      case FLOAT -> CqlTypes.isNumeric(type) && !CqlTypes.isInteger(type);
      case BOOLEAN -> code == BOOLEAN;
      case DURATION -> code == DURATION;
      case UUID -> code == ProtocolConstants.DataType.UUID || code == TIMEUUID;
      case HEX -> code == BLOB;
    };
  }

  private static boolean isLiteralOf(DataType type, Term term) {
    if (term instanceof Term.SetLiteral) {
      return type instanceof SetType || (type instanceof MapType && term.children().isEmpty());
    } else if (term instanceof Term.ListLiteral) {
      return type instanceof ListType || type instanceof VectorType;
    }
    return term instanceof Term.MapLiteral && type instanceof MapType;
  }

  private CompiledTerm collection(List<Term> terms, DataType type, String name) {
    int markersBefore = variables.size();
    List<CompiledTerm> elements = new ArrayList<>();
    for (Term term : terms) {
      elements.add(
          compile(term, Composites.elementType(type, elements.size()), "value(" + name + ")"));
    }
    if (variables.size() > markersBefore && !(type instanceof VectorType)) {
      throw new InvalidValueException("bind markers are not supported inside collection literals");
    }
    return markers -> {
      List<ByteBuffer> values = new ArrayList<>();
      for (CompiledTerm element : elements) {
        ByteBuffer value = part(element, Composites.elementType(type, values.size()), markers);
        if (value == null) {
          throw Composites.nullElement();
        }
        values.add(value);
      }
      return Values.collect(type, values);
    };
  }

  private CompiledTerm tuple(List<Term> terms, TupleType type, String name) {
    List<DataType> types = type.getComponentTypes();
    if (terms.size() > types.size()) {
      throw new InvalidValueException("too many elements for a " + CqlTypes.canonicalName(type));
    }
    List<CompiledTerm> fields = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      fields.add(compile(terms.get(i), types.get(i), name + "[" + i + "]"));
    }
    return fields(fields, types);
  }

  private CompiledTerm userValue(Term.UdtLiteral literal, UserDefinedType type, String name) {
    List<DataType> types = type.getFieldTypes();
    List<CompiledTerm> fields = new ArrayList<>(Collections.nCopies(types.size(), markers -> null));
    for (Map.Entry<CqlIdentifier, Term> field : literal.fields()) {
      int index = Parts.fieldIndex(type, field.getKey());
      String fieldName = name + "." + field.getKey().asInternal();
      fields.set(index, compile(field.getValue(), types.get(index), fieldName));
    }
    return fields(fields, types);
  }

  private static CompiledTerm fields(List<CompiledTerm> fields, List<DataType> types) {
    return markers -> {
      List<@Nullable ByteBuffer> values = new ArrayList<>();
      for (int i = 0; i < fields.size(); i++) {
        values.add(part(fields.get(i), types.get(i), markers));
      }
      return Composites.packFields(values);
    };
  }

  private CompiledTerm call(Term.Call call, DataType type) {
    NativeFunction function =
        NativeFunction.find(call.nativeName(), type)
            .orElseThrow(() -> needsServer("this function"));
    requireAssignable(function.result(), type);
    int arity = function.parameterChoices().isEmpty() ? 0 : 1;
    String name = call.name().asInternal();
    if (call.children().size() != arity) {
      throw new InvalidValueException(name + " takes " + (arity == 0 ? "no" : "one") + " argument");
    } else if (arity == 0) {
      return markers -> function.body().apply(type, ByteBuffer.allocate(0));
    }
    Term term = call.children().get(0);
    DataType parameter = overload(name, function.parameterChoices(), term);
    CompiledTerm argument = compile(term, parameter, "arg0(system." + name + ")");
    return markers -> {
      ByteBuffer value = part(argument, parameter, markers);
      return value == null ? null : function.body().apply(parameter, value);
    };
  }

  private static DataType overload(String function, List<DataType> choices, Term argument) {
    if (choices.size() == 1) {
      return choices.get(0);
    }
    List<DataType> fitting = choices.stream().filter(type -> fits(argument, type)).toList();
    if (fitting.size() != 1) {
      throw new InvalidValueException(
          "the argument of " + function + " must be one of " + choices + "; add a type hint");
    }
    return fitting.get(0);
  }

  private static boolean fits(Term term, DataType type) {
    if (term instanceof Term.Constant constant) {
      return accepts(type, constant.kind());
    } else if (term instanceof Term.Hint hint) {
      return isAssignable(CqlTypes.parse(hint.type()), type);
    } else if (term instanceof Term.Call call) {
      return NativeFunction.find(call.nativeName(), type)
          .map(function -> isAssignable(function.result(), type))
          .orElse(false);
    }
    return term instanceof Term.Tuple && fits(term.children().get(0), type);
  }

  /** A valid value or null: a part of a value cannot be left unset. */
  @SuppressWarnings("ReferenceEquality") // the protocol's "unset" is one particular buffer
  private static @Nullable ByteBuffer part(
      CompiledTerm expression, DataType type, Literals.Markers markers) {
    ByteBuffer value = expression.evaluate(markers);
    if (value == ProtocolConstants.UNSET_VALUE) {
      throw new InvalidValueException("a marker inside a value or a call cannot be left unset");
    } else if (value != null) {
      Validation.check(type, value);
    }
    return value;
  }

  private static void requireAssignable(DataType from, DataType to) {
    if (!isAssignable(from, to)) {
      throw new InvalidValueException(
          "a " + CqlTypes.canonicalName(from) + " cannot be a " + CqlTypes.canonicalName(to));
    }
  }

  /** Whether Cassandra takes the bytes of one type for a value of another. */
  static boolean isAssignable(DataType from, DataType to) {
    int source = from.getProtocolCode();
    return CqlTypes.canonicalName(from).equals(CqlTypes.canonicalName(to))
        || switch (to.getProtocolCode()) {
          case BLOB -> true;
          case VARCHAR -> source == ASCII;
          case VARINT -> source == INT || source == BIGINT || source == TIMESTAMP;
          case BIGINT -> source == TIMESTAMP;
          case TIME, TIMESTAMP -> source == BIGINT;
          case DATE -> source == INT;
          case ProtocolConstants.DataType.UUID -> source == TIMEUUID;
          default -> false;
        };
  }

  private static InvalidValueException needsServer(String what) {
    return new InvalidValueException(
        "only the server can evaluate "
            + what
            + ", and it must not see the value; compute the value in the application and bind it");
  }
}
