package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.TupleType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.KeyValues;
import io.blindsum.internal.value.ValueText;
import java.util.Set;

/**
 * Decides who evaluates a term that gives a column of a write's key. The client does wherever it is
 * sure to agree with the server, and otherwise asks the server first.
 */
record KeyTermPlanner(Rewriter rewriter, ProtectedTable table, Schema schema) {
  private static final Set<String> SAME_TYPE_FUNCTIONS =
      Set.of("abs", "exp", "log", "log10", "round");

  /** Plans a term whose marker, if it is one, Cassandra would call {@code receiver}. */
  void plan(CqlIdentifier column, Term term, String receiver) {
    DataType type = table.typeOf(column);
    if (table.column(column) != null) {
      rewriter.keepOnClient(table, term, type, receiver);
      return;
    }
    for (Term.Call call : term.find(Term.Call.class)) {
      if (call.nativeName().isEmpty()
          || (call.keyspace() == null && schema.hasFunction(table.keyspace(), call.name()))) {
        throw refusal(
            column,
            "the client cannot run a user-defined function. Compute the key in the application, and bind it");
      } else if (call.nativeName().equals("fromjson")
          && call.children().size() == 1
          && (CqlTypes.contains(type, DataTypes.TIMESTAMP) || !call.equals(term))) {
        if (!call.equals(term)
            && ValueText.isComposite(type)
            && CqlTypes.contains(type, DataTypes.TIMESTAMP)) {
          throw refusal(
              column,
              "cannot tell the zone of a timestamp in fromJson there. Give fromJson the whole value, or bind it");
        }
        rewriter.lookUp(
            new KeyLookup.JsonKey(
                table,
                column,
                call.equals(term) ? type : DataTypes.TIMESTAMP,
                call.children().get(0),
                false));
      }
    }
    if (!KeyValues.needsServer(term, type)) {
      rewriter.keepOnClient(table, term, type, receiver);
    } else if (CqlTypes.userTypes(type).isEmpty()) {
      Rewriter.TemplateBuilder selector = rewriter.template().add(hint(type));
      addOperand(selector, term, type, false);
      rewriter.lookUp(new KeyLookup.ServerTerm(term, selector.build()));
    } else {
      throw refusal(
          column,
          "in a user type the client takes no arithmetic, and no timestamp without its zone. Bind the key, or write it with constants and zones");
    }
  }

  /**
   * In a value, an operator's constants take the column's type. In a selector they must be told to,
   * except for a varint, which takes the result as it comes.
   */
  private static void addOperand(
      Rewriter.TemplateBuilder selector, Term term, DataType type, boolean inOperator) {
    if (term instanceof Term.Arithmetic arithmetic) {
      addOperand(selector.add("("), arithmetic.left(), type, true);
      addOperand(selector.add(" " + arithmetic.operator() + " "), arithmetic.right(), type, true);
      selector.add(")");
    } else if (term instanceof Term.Negation negation) {
      addOperand(selector.add("(- "), negation.operand(), type, true);
      selector.add(")");
    } else if (term instanceof Term.Call call
        && SAME_TYPE_FUNCTIONS.contains(call.nativeName())
        && call.children().size() == 1) {
      addOperand(
          selector.add("system." + call.nativeName() + "("), call.children().get(0), type, true);
      selector.add(")");
    } else if (term instanceof Term.Tuple
        && term.children().size() == 1
        && !(type instanceof TupleType)) {
      addOperand(selector, term.children().get(0), type, inOperator);
    } else {
      boolean untyped =
          term instanceof Term.Marker
              || (term instanceof Term.Constant constant
                  && constant.kind() != Term.Constant.ConstantKind.DURATION
                  && !type.equals(DataTypes.VARINT));
      boolean hinted = inOperator && untyped;
      selector.add(hinted ? hint(type) : "").add(term.span());
    }
  }

  private static String hint(DataType type) {
    return "(" + type.asCql(true, true) + ")";
  }

  private Refusal refusal(CqlIdentifier column, String reason) {
    return new Refusal(
        "The cells of %s are bound to the key column %s, so the client must know its value, but %s"
            .formatted(table.label(), CqlNames.cql(column), reason));
  }
}
