package io.blindsum.internal.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Term.Constant.ConstantKind;
import io.blindsum.internal.cql.grammar.CqlGrammar;
import io.blindsum.internal.cql.grammar.CqlGrammar.AccessorContext;
import io.blindsum.internal.cql.grammar.CqlGrammar.EntryContext;
import io.blindsum.internal.cql.grammar.CqlGrammar.ExpressionContext;
import io.blindsum.internal.cql.grammar.CqlGrammar.ExpressionsContext;
import io.blindsum.internal.cql.grammar.CqlGrammar.MarkerContext;
import io.blindsum.internal.cql.grammar.CqlGrammar.PrimaryContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Turns the expressions of one parse tree into {@link Term}s. Not thread-safe. */
final class TermReader {
  private final CqlTokens tokens;
  private final Map<MarkerContext, Term.Marker> markers = new LinkedHashMap<>();
  private boolean columnsAllowed;

  TermReader(CqlTokens tokens, ParseTree root) {
    this.tokens = tokens;
    numberMarkers(root);
  }

  private void numberMarkers(ParseTree tree) {
    if (tree instanceof MarkerContext marker) {
      CqlIdentifier name = marker.name() == null ? null : name(marker.name());
      markers.put(marker, new Term.Marker(tokens.span(marker), markers.size(), name));
    }
    for (int i = 0; i < tree.getChildCount(); i++) {
      numberMarkers(tree.getChild(i));
    }
  }

  List<Term.Marker> markers() {
    return List.copyOf(markers.values());
  }

  Term.Marker marker(MarkerContext marker) {
    return requireNonNull(markers.get(marker));
  }

  static CqlIdentifier name(ParserRuleContext name) {
    return CqlNames.parse(name.getText());
  }

  static List<CqlIdentifier> names(List<? extends ParserRuleContext> names) {
    return names.stream().map(TermReader::name).toList();
  }

  Term.Column column(ParserRuleContext name) {
    return new Term.Column(tokens.span(name), name(name));
  }

  /** An expression that may not name a column. */
  Term value(ExpressionContext expression) {
    columnsAllowed = false;
    return expression(expression, 0);
  }

  List<Term> values(@Nullable ExpressionsContext list) {
    columnsAllowed = false;
    return expressions(list, 0);
  }

  /** An expression that may name columns. */
  Term selector(ExpressionContext expression) {
    columnsAllowed = true;
    return expression(expression, 0);
  }

  /** A sum in which the operand with this index is a column, and no other may name one. */
  Term valueAround(ExpressionContext sum, int column) {
    List<Term> operands = new ArrayList<>();
    for (CqlGrammar.ProductContext operand : sum.product()) {
      columnsAllowed = operands.size() == column;
      operands.add(product(operand, sum.operators.size()));
    }
    return chain(operands, sum.operators);
  }

  Term.Constant constant(Token token) {
    String text = token.getText();
    ConstantKind kind =
        ConstantKind.valueOf(CqlGrammar.VOCABULARY.getSymbolicName(token.getType()));
    if (kind == ConstantKind.STRING) {
      text =
          text.startsWith("$")
              ? text.substring(2, text.length() - 2)
              : text.substring(1, text.length() - 1).replace("''", "'");
    }
    return new Term.Constant(tokens.span(token, token), kind, text);
  }

  private List<Term> expressions(@Nullable ExpressionsContext list, int depth) {
    return list == null
        ? List.of()
        : list.expression().stream().map(item -> expression(item, depth)).toList();
  }

  private Term expression(ExpressionContext sum, int depth) {
    int below = depth + sum.operators.size();
    return chain(sum.product().stream().map(item -> product(item, below)).toList(), sum.operators);
  }

  private Term product(CqlGrammar.ProductContext product, int depth) {
    int below = depth + product.operators.size();
    return chain(
        product.factor().stream().map(item -> factor(item, below)).toList(), product.operators);
  }

  private static Term chain(List<Term> operands, List<Token> operators) {
    Term left = operands.get(0);
    for (int i = 0; i < operators.size(); i++) {
      Term right = operands.get(i + 1);
      Span span = new Span(left.span().start(), right.span().end());
      left = new Term.Arithmetic(span, left, operators.get(i).getText().charAt(0), right);
    }
    return left;
  }

  private Term factor(CqlGrammar.FactorContext factor, int depth) {
    if (factor.factor() != null) {
      if (factor.factor().factor() != null) {
        requireSelector(factor);
      }
      return new Term.Negation(tokens.span(factor), factor(factor.factor(), depth + 1));
    }
    List<AccessorContext> accessors = factor.accessor();
    int below = depth + accessors.size();
    return parts(primary(factor.primary(), below), accessors, below);
  }

  private Term parts(Term whole, List<AccessorContext> accessors, int depth) {
    Term term = whole;
    for (AccessorContext accessor : accessors) {
      requireSelector(accessor);
      columnsAllowed = false;
      Term from = accessor.from == null ? null : expression(accessor.from, depth);
      Term to = accessor.to == null ? null : expression(accessor.to, depth);
      columnsAllowed = true;
      Accessor part =
          accessor.name() != null
              ? new Accessor.FieldName(name(accessor.name()))
              : accessor.RANGE() != null
                  ? new Accessor.KeyRange(from, to)
                  : new Accessor.ElementKey(requireNonNull(from));
      term = new Term.Part(new Span(whole.span().start(), tokens.span(accessor).end()), term, part);
    }
    return term;
  }

  private Term primary(PrimaryContext primary, int depth) {
    if (depth > CqlParser.MAX_EXPRESSION_DEPTH) {
      throw CqlParser.tooDeep(primary.getStart());
    }
    Span span = tokens.span(primary);
    int below = depth + 1;
    if (primary instanceof CqlGrammar.ConstantPrimaryContext) {
      return constant(primary.getStart());
    } else if (primary instanceof CqlGrammar.NullPrimaryContext) {
      return new Term.Null(span);
    } else if (primary instanceof CqlGrammar.MarkerPrimaryContext marker) {
      return marker(marker.marker());
    } else if (primary instanceof CqlGrammar.CastPrimaryContext cast) {
      String type = cast.nativeType().getText().toLowerCase(Locale.ROOT);
      return new Term.Cast(span, expression(cast.expression(), below), type);
    } else if (primary instanceof CqlGrammar.CallPrimaryContext call) {
      CqlGrammar.FunctionNameContext function = call.functionName();
      CqlIdentifier keyspace = function.name() == null ? null : name(function.name());
      return new Term.Call(
          span, keyspace, name(function.function()), expressions(call.expressions(), below));
    } else if (primary instanceof CqlGrammar.HintPrimaryContext hint) {
      return new Term.Hint(span, hint.type().getText(), primary(hint.primary(), below));
    } else if (primary instanceof CqlGrammar.TuplePrimaryContext tuple) {
      return new Term.Tuple(span, expressions(tuple.expressions(), below));
    } else if (primary instanceof CqlGrammar.ListPrimaryContext list) {
      return new Term.ListLiteral(span, expressions(list.expressions(), below));
    } else if (primary instanceof CqlGrammar.BracesPrimaryContext braces) {
      return braces(span, braces.entry(), below);
    }
    requireSelector(primary);
    if (primary instanceof CqlGrammar.CellTimePrimaryContext time) {
      List<AccessorContext> accessors = time.accessor();
      if (below + accessors.size() > CqlParser.MAX_EXPRESSION_DEPTH) {
        throw CqlParser.tooDeep(primary.getStart());
      }
      Term cell = parts(column(time.name()), accessors, below + accessors.size());
      return new Term.Call(span, null, CqlNames.parse(time.getStart().getText()), List.of(cell));
    }
    return primary instanceof CqlGrammar.CountAllPrimaryContext
        ? new Term.CountAll(span)
        : column(primary);
  }

  private Term braces(Span span, List<EntryContext> entries, int depth) {
    boolean pairs = !entries.isEmpty() && entries.get(0).value != null;
    boolean fields = pairs && !columnsAllowed && isName(entries.get(0).key);
    List<Term> elements = new ArrayList<>();
    List<Map.Entry<Term, Term>> mapped = new ArrayList<>();
    List<Map.Entry<CqlIdentifier, Term>> named = new ArrayList<>();
    for (EntryContext entry : entries) {
      if (pairs != (entry.value != null) || (fields && !isName(entry.key))) {
        throw new CqlSyntaxException(entry.getStart(), "differs in form from the first entry");
      } else if (fields) {
        named.add(Map.entry(name(entry.key), expression(entry.value, depth)));
      } else if (pairs) {
        mapped.add(Map.entry(expression(entry.key, depth), expression(entry.value, depth)));
      } else {
        elements.add(expression(entry.key, depth));
      }
    }
    if (fields) {
      return new Term.UdtLiteral(span, List.copyOf(named));
    }
    return pairs
        ? new Term.MapLiteral(span, List.copyOf(mapped))
        : new Term.SetLiteral(span, List.copyOf(elements));
  }

  /** Whether an expression, or an operand of one, is a name and nothing else. */
  static boolean isName(ParseTree tree) {
    return tree instanceof CqlGrammar.ColumnPrimaryContext
        || (tree.getChildCount() == 1 && isName(tree.getChild(0)));
  }

  private void requireSelector(ParserRuleContext rule) {
    if (!columnsAllowed) {
      throw new CqlSyntaxException(rule.getStart(), "is not a value; text needs single quotes");
    }
  }
}
