package io.blindsum.internal.plan;

import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Text that is safe to send, and the source of each of its bind markers' values.
 *
 * @param statements where a batch's statements are, if one of them must be repeated for its rows
 */
public record Template(String text, List<Parameter> parameters, List<Stretch> statements) {
  /** A part of the text, and its parameters from the first up to, but not including, the end. */
  public record Stretch(Span span, int firstParameter, int endParameter) {}

  public Template(String text, List<Parameter> parameters) {
    this(text, parameters, List.of());
  }

  /** Whether the number of rows that it writes is known only when it runs. */
  public boolean hasCandidates() {
    return parameters.stream().anyMatch(Parameter.Candidate.class::isInstance);
  }

  /** The position of the parameter that sends a term, as it is or sealed. */
  public int indexOf(Term term) {
    return IntStream.range(0, parameters.size())
        .filter(
            i ->
                (parameters.get(i) instanceof Parameter.Passed passed
                        && passed.marker().equals(term))
                    || (parameters.get(i) instanceof Parameter.Sealed sealed
                        && sealed.term().equals(term)))
        .findFirst()
        .orElseThrow();
  }
}
