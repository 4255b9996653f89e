package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.KeyCandidates;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.KeyForms;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The plain values that an application gave a statement's markers. Thread-safe. */
final class Arguments {
  private static final int MOST_KEY_BYTES = 0xffff;
  private static final Arguments AWAITING_NAMES = new Arguments(List.of());

  /** Replaced only by {@link #set}, before any other thread gets to read it. */
  private List<@Nullable ByteBuffer> values;

  /** Keeps {@code now()} and {@code uuid()} the same in all that is sent for one call. */
  private @Nullable Map<Span, Optional<ByteBuffer>> evaluated;

  Arguments(List<@Nullable ByteBuffer> values) {
    this.values = values;
  }

  /** Matches the values of a statement that came as text with its markers. */
  static Arguments forMarkers(List<Term.Marker> markers, Invocation invocation) {
    Map<String, @Nullable ByteBuffer> named = invocation.namedValues();
    if (!named.isEmpty()) {
      List<CqlIdentifier> names =
          markers.stream().map(Term.Marker::name).filter(Objects::nonNull).toList();
      return names.size() < markers.size() ? AWAITING_NAMES : named(names, named);
    }
    List<@Nullable ByteBuffer> values = invocation.values();
    if (values.size() != markers.size()) {
      throw new Refusal(
          "Invalid amount of bind variables: %d markers but %d values"
              .formatted(markers.size(), values.size()));
    }
    return new Arguments(values);
  }

  static Arguments named(List<CqlIdentifier> names, Map<String, @Nullable ByteBuffer> named) {
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (CqlIdentifier name : names) {
      if (!named.containsKey(name.asInternal())) {
        throw new Refusal("Invalid amount of bind variables: no value for " + CqlNames.cql(name));
      }
      values.add(named.get(name.asInternal()));
    }
    return new Arguments(values);
  }

  /** Whether the values have names that some markers lack, and so cannot be matched yet. */
  @SuppressWarnings("ReferenceEquality")
  boolean awaitsNames() {
    return this == AWAITING_NAMES;
  }

  /** Whether a value is unset, which only a prepared statement can send. */
  boolean hasUnset() {
    return values.stream().anyMatch(ByteRow::isUnset);
  }

  /** The plain bytes of a term: null, or {@linkplain ByteRow#isUnset unset} if a marker is. */
  @Nullable ByteBuffer evaluate(Term term, DataType type) {
    return term instanceof Term.Marker marker
        ? values.get(marker.index())
        : evaluateOnce(term, type);
  }

  /**
   * A template's values, not yet sealed, given the cell that each condition expects. Of a key's
   * candidates it takes the first.
   */
  ByteRow evaluate(Template template, List<@Nullable ByteBuffer> expected) {
    List<Parameter> parameters = template.parameters();
    ByteRow row = new ByteRow(new ByteBuffer[parameters.size()]);
    for (int i = 0; i < row.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (parameter instanceof Parameter.Passed passed) {
        row.set(i, values.get(passed.marker().index()));
      } else if (parameter instanceof Parameter.Sealed sealed) {
        row.set(i, evaluate(sealed));
      } else if (parameter instanceof Parameter.Evaluated once) {
        row.set(i, evaluate(once.term(), once.type()));
      } else if (parameter instanceof Parameter.Candidate part) {
        List<ByteRow> candidates = candidates(part.among());
        row.set(i, candidates.isEmpty() ? null : candidates.get(0).get(part.part()));
      } else {
        row.set(i, expected.get(((Parameter.Expected) parameter).condition()));
      }
    }
    return row;
  }

  private @Nullable ByteBuffer evaluate(Parameter.Sealed parameter) {
    try {
      return evaluate(parameter.term(), parameter.placement().type());
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(parameter.placement().columns().get(0).label(), e);
    }
  }

  /**
   * The distinct candidates for some columns of a key, each with a valid value for every column.
   */
  List<ByteRow> candidates(KeyCandidates among) {
    try {
      List<@Nullable ByteBuffer> given = new ArrayList<>();
      if (among.candidates() instanceof Term.Marker list) {
        // Cassandra rebuilds a list that is bound, and so changes the bytes of some elements.
        DataType type = DataTypes.frozenListOf(among.type());
        given.addAll(
            Values.elements(type, KeyForms.storedForm(type, present(evaluate(list, type)))));
      }
      among.candidates().children().forEach(term -> given.add(candidate(term, among)));
      Map<ByteBuffer, ByteRow> distinct = new LinkedHashMap<>();
      for (ByteBuffer value : given) {
        ByteRow parts =
            among.tuples()
                ? ByteRow.copyOf(Values.fields(among.type(), present(value)))
                : new ByteRow(value);
        parts.asList().forEach(part -> requireKey(present(part), among));
        distinct.putIfAbsent(KeyForms.normalForm(among.type(), present(value)), parts);
      }
      return List.copyOf(distinct.values());
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(among.label(), e);
    }
  }

  private @Nullable ByteBuffer candidate(Term term, KeyCandidates among) {
    if (!among.tuples() || !(term instanceof Term.Tuple)) {
      return evaluate(term, among.type());
    }
    List<ByteBuffer> parts = new ArrayList<>();
    for (Term part : term.children()) {
      parts.add(present(evaluate(part, among.parts().get(parts.size()).type())));
    }
    return Values.packFields(parts);
  }

  /** The server would refuse this candidate alone, after others had been written. */
  private static void requireKey(ByteBuffer part, KeyCandidates among) {
    if (among.wholeKey() && !part.hasRemaining()) {
      throw new InvalidValueException("a partition key may not be empty");
    } else if (part.remaining() > MOST_KEY_BYTES) {
      throw new InvalidValueException("a key may not be longer than " + MOST_KEY_BYTES + " bytes");
    }
  }

  private static ByteBuffer present(@Nullable ByteBuffer value) {
    if (value == null || ByteRow.isUnset(value)) {
      throw new InvalidValueException("a part of a row's key cannot be null or unset");
    }
    return value;
  }

  /** Gives a term another value than it would evaluate to. */
  synchronized void set(Term term, @Nullable ByteBuffer value) {
    if (term instanceof Term.Marker marker) {
      List<@Nullable ByteBuffer> changed = new ArrayList<>(values);
      changed.set(marker.index(), value);
      values = changed;
    } else {
      evaluated().put(term.span(), Optional.ofNullable(value));
    }
  }

  private Map<Span, Optional<ByteBuffer>> evaluated() {
    if (evaluated == null) {
      evaluated = new HashMap<>();
    }
    return evaluated;
  }

  private synchronized @Nullable ByteBuffer evaluateOnce(Term term, DataType type) {
    Literals.Markers markers = (marker, markerType) -> values.get(marker.index());
    return evaluated()
        .computeIfAbsent(
            term.span(), span -> Optional.ofNullable(Literals.encode(term, type, markers)))
        .orElse(null);
  }
}
