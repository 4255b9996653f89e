package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.grammar.CqlGrammar.TypeContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * In a selector, <code>{a: 1}</code> is a map whose key is the column {@code a}, unless a type hint
 * makes it a user type's literal. This reads it as the hint says.
 */
final class FieldNames {
  private FieldNames() {}

  /** The operand of a hint, with a {@link Term.UdtLiteral} wherever the hint has a user type. */
  static Term resolve(Term term, TypeContext type) {
    List<TypeContext> arguments = type.type();
    List<Term> children = term.children();
    if (type.FROZEN() != null) {
      return resolve(term, arguments.get(0));
    } else if (term instanceof Term.Tuple && type.TUPLE() == null && children.size() == 1) {
      return new Term.Tuple(term.span(), List.of(resolve(children.get(0), type)));
    } else if (term instanceof Term.MapLiteral map && type.userType() != null) {
      return asFields(map);
    } else if (term instanceof Term.MapLiteral map && type.MAP() != null) {
      return new Term.MapLiteral(
          term.span(),
          map.entries().stream()
              .map(
                  entry ->
                      Map.entry(
                          resolve(entry.getKey(), arguments.get(0)),
                          resolve(entry.getValue(), arguments.get(1))))
              .toList());
    } else if (term instanceof Term.Tuple && type.TUPLE() != null) {
      return new Term.Tuple(term.span(), resolveEach(children, arguments));
    } else if (term instanceof Term.ListLiteral && (type.LIST() != null || type.VECTOR() != null)) {
      return new Term.ListLiteral(term.span(), resolveEach(children, arguments));
    } else if (term instanceof Term.SetLiteral && type.SET() != null) {
      return new Term.SetLiteral(term.span(), resolveEach(children, arguments));
    }
    return term;
  }

  /** The last type serves for all further terms. */
  private static List<Term> resolveEach(List<Term> terms, List<TypeContext> types) {
    List<Term> resolved = new ArrayList<>();
    for (Term term : terms) {
      resolved.add(resolve(term, types.get(Math.min(resolved.size(), types.size() - 1))));
    }
    return List.copyOf(resolved);
  }

  private static Term asFields(Term.MapLiteral map) {
    List<Map.Entry<CqlIdentifier, Term>> fields = new ArrayList<>();
    for (Map.Entry<Term, Term> entry : map.entries()) {
      if (!(entry.getKey() instanceof Term.Column field)) {
        return map; // The server rejects it.
      }
      fields.add(Map.entry(field.name(), entry.getValue()));
    }
    return new Term.UdtLiteral(map.span(), List.copyOf(fields));
  }
}
