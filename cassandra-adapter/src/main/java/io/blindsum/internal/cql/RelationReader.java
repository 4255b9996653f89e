package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Relation.Operator;
import io.blindsum.internal.cql.grammar.CqlGrammar;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Turns WHERE and IF clauses into {@link Relation}s. Not thread-safe. */
record RelationReader(CqlTokens tokens, TermReader terms) {
  private static final CqlIdentifier TOKEN = CqlIdentifier.fromInternal("token");

  List<Relation> where(CqlGrammar.@Nullable WhereContext where) {
    return where == null ? List.of() : where.relation().stream().map(this::relation).toList();
  }

  List<Relation> conditions(CqlGrammar.@Nullable ConditionsContext clause) {
    return clause == null ? List.of() : clause.condition().stream().map(this::condition).toList();
  }

  /** A column, or an element or a field of one. */
  Term target(CqlGrammar.TargetContext target) {
    Term column = terms.column(target.column());
    if (target.getChildCount() == 1) {
      return column;
    }
    Accessor part =
        target.expression() == null
            ? new Accessor.FieldName(TermReader.name(target.name()))
            : new Accessor.ElementKey(terms.value(target.expression()));
    return new Term.Part(tokens.span(target), column, part);
  }

  private Relation relation(CqlGrammar.RelationContext relation) {
    Span span = tokens.span(relation);
    if (relation instanceof CqlGrammar.ComparisonRelationContext test) {
      Term left = terms.column(test.column());
      if (test.key != null) {
        Span part = new Span(span.start(), tokens.span(test.key).end());
        left = new Term.Part(part, left, new Accessor.ElementKey(terms.value(test.key)));
      }
      return new Relation(span, left, operator(test.comparison()), terms.value(test.right));
    } else if (relation instanceof CqlGrammar.MatchRelationContext test) {
      Operator operator = test.LIKE() != null ? Operator.LIKE : contains(test.KEY());
      return new Relation(
          span, terms.column(test.column()), operator, terms.value(test.expression()));
    } else if (relation instanceof CqlGrammar.NotNullRelationContext test) {
      Term nothing = new Term.Null(tokens.span(test.getStop(), test.getStop()));
      return new Relation(span, terms.column(test.column()), Operator.IS_NOT, nothing);
    } else if (relation instanceof CqlGrammar.InRelationContext test) {
      Term right = candidates(test.candidates());
      if (test.columns() == null) {
        return new Relation(span, terms.column(test.column()), Operator.IN, right);
      }
      right.children().forEach(candidate -> requireTuple(test, candidate));
      return new Relation(span, columns(test.columns()), Operator.IN, right);
    } else if (relation instanceof CqlGrammar.TupleRelationContext test) {
      Term left = columns(test.columns());
      Term right = terms.value(test.expression());
      if (test.TOKEN() == null) {
        requireTuple(test, right);
      } else {
        left =
            new Term.Call(new Span(span.start(), left.span().end()), null, TOKEN, left.children());
      }
      return new Relation(span, left, operator(test.comparison()), right);
    } else if (relation instanceof CqlGrammar.IndexRelationContext test) {
      return new Relation(
          span, new Term.Null(span), Operator.INDEX_EXPRESSION, terms.value(test.expression()));
    }
    return relation(((CqlGrammar.NestedRelationContext) relation).relation());
  }

  private Relation condition(CqlGrammar.ConditionContext condition) {
    Span span = tokens.span(condition);
    Term left = target(condition.target());
    if (condition.IN() != null) {
      return new Relation(span, left, Operator.IN, candidates(condition.candidates()));
    }
    if (condition.CONTAINS() != null && left instanceof Term.Part) {
      throw new CqlSyntaxException(condition.getStart(), "CONTAINS needs a whole column");
    }
    Operator operator =
        condition.CONTAINS() != null ? contains(condition.KEY()) : operator(condition.comparison());
    return new Relation(span, left, operator, terms.value(condition.expression()));
  }

  private Term candidates(CqlGrammar.CandidatesContext candidates) {
    return candidates.marker() != null
        ? terms.marker(candidates.marker())
        : new Term.ListLiteral(tokens.span(candidates), terms.values(candidates.expressions()));
  }

  private Term columns(CqlGrammar.ColumnsContext columns) {
    return new Term.Tuple(
        tokens.span(columns), columns.column().stream().<Term>map(terms::column).toList());
  }

  private static void requireTuple(ParserRuleContext relation, Term term) {
    if (!(term instanceof Term.Tuple || term instanceof Term.Marker)) {
      throw new CqlSyntaxException(relation.getStart(), "compares columns with what is no tuple");
    }
  }

  private static Operator operator(CqlGrammar.ComparisonContext comparison) {
    return Operator.of(comparison.getText());
  }

  private static Operator contains(@Nullable TerminalNode key) {
    return key == null ? Operator.CONTAINS : Operator.CONTAINS_KEY;
  }
}
