package io.blindsum.internal.cql;

import java.util.List;

/**
 * A statement and its syntax tree. Immutable.
 *
 * @param text the statement's tokens, with one space for each stretch of white space and comments;
 *     every {@link Span} in the tree points into it
 * @param markers all bind markers, in the order in which the application gives their values
 */
public record ParsedCql(String text, Command command, List<Term.Marker> markers) {
  public Span span() {
    return new Span(0, text.length());
  }

  public String textOf(Span span) {
    return text.substring(span.start(), span.end());
  }

  /** Leaves out the text, which may hold secrets. */
  @Override
  public String toString() {
    return command.getClass().getSimpleName();
  }
}
