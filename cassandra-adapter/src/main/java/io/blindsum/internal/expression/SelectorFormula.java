package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Term;
import java.util.Map;

/**
 * A selector, or a part of one, that the client evaluates. It has no type until the server has told
 * the types of its slots. Immutable.
 *
 * @param slots those terms in it whose values are given: a row's inputs, or a group's aggregates
 * @param cellTimes for a call such as {@code writetime(m['a'])}, the slot that has the whole cell's
 * @param hints the types that it names, with the fields of the user types filled in
 */
public record SelectorFormula(
    Term term,
    Map<Term, Integer> slots,
    Map<Term, Integer> cellTimes,
    Map<String, DataType> hints) {
  /** A term whose whole value is given. */
  public static SelectorFormula ofSlot(Term term, int slot) {
    return new SelectorFormula(term, Map.of(term, slot), Map.of(), Map.of());
  }
}
