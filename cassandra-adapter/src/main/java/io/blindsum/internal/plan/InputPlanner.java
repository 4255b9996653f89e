package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.expression.SelectorFormula;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects what the server must select for one statement's filters and formulas. Not thread-safe.
 */
final class InputPlanner {
  private final Rewriter rewriter;
  private final ProtectedTable table;
  private final FormulaReader formulas;
  private final Map<RowInput, Integer> indices = new HashMap<>();
  private final List<RowInput> inputs = new ArrayList<>();

  InputPlanner(Rewriter rewriter, ProtectedTable table, FormulaReader formulas) {
    this.rewriter = rewriter;
    this.table = table;
    this.formulas = formulas;
  }

  List<RowInput> inputs() {
    return List.copyOf(inputs);
  }

  RowInput get(int index) {
    return inputs.get(index);
  }

  /** A term over one row. The server evaluates it if it can. */
  SelectorFormula formula(Term term) {
    return formulas.isSecret(term)
        ? formulas.read(term, this::input, this::cellTime)
        : SelectorFormula.ofSlot(term, input(term));
  }

  /** Has the server select a term, which must be plain or one whole encrypted column. */
  int input(Term term) {
    if (!(term instanceof Term.Column named)) {
      formulas.requirePlain(term);
      return indexOf(new RowInput(rewriter.template().add(term.span()).build(), null, List.of()));
    }
    ProtectedColumn column = table.column(named.name());
    List<Integer> key =
        column == null
            ? List.of()
            : column.key().stream().map(part -> stored(part.name())).toList();
    return indexOf(new RowInput(new Template(CqlNames.cql(named.name()), List.of()), column, key));
  }

  /** A column as it is stored, so that an encrypted one is not opened. */
  int stored(CqlIdentifier column) {
    return plain(CqlNames.cql(column));
  }

  /** The write time or the TTL of a whole cell, as a call on a part of it asks. */
  int cellTime(Term.Call call, ProtectedColumn column) {
    return plain(
        (call.nativeName().equals("ttl") ? "ttl(" : "writetime(")
            + CqlNames.cql(column.name())
            + ")");
  }

  /** A selector with no bind marker, whose value is used as it comes. */
  int plain(String selector) {
    return indexOf(new RowInput(new Template(selector, List.of()), null, List.of()));
  }

  private int indexOf(RowInput input) {
    return indices.computeIfAbsent(
        input,
        added -> {
          inputs.add(added);
          return inputs.size() - 1;
        });
  }
}
