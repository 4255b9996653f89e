package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.expression.ScalarFunctions;
import io.blindsum.internal.expression.SelectorFormula;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/**
 * Tells which parts of a selector the client must evaluate. Around an encrypted column that is all
 * that it can: the server gets only plain columns, their parts, and calls that the client lacks.
 */
record FormulaReader(ProtectedTable table, Schema schema) {
  private static final Set<String> CELL_TIMES = Set.of("writetime", "maxwritetime", "ttl");

  /** Whether a term depends on the value of an encrypted column. */
  boolean isSecret(Term term) {
    if (term instanceof Term.Column column) {
      return table.encrypted().containsKey(column.name());
    }
    return !isBlind(term) && term.children().stream().anyMatch(this::isSecret);
  }

  /**
   * Refuses a term that the server is to evaluate, if it would get a wrong answer or a stray value.
   */
  void requirePlain(Term term) {
    if (isSecret(term)) {
      throw new Refusal(
          table.encryptedIn(term).get(0),
          "so only the client can compute with it, and that has Cassandra's own functions alone. Select the column, and compute the rest in the application");
    } else if (term instanceof Term.Column column) {
      table.column(column.name());
    } else if (term instanceof Term.Call call
        && call.nativeName().equals("token")
        && table.hasEncryptedPartitionKey()
        && !isBlind(call)) {
      throw new Refusal(
          "The partition key of "
              + table.cql()
              + " is encrypted, so select token() of its columns only");
    }
    if (!isBlind(term)) {
      operandsOf(term).forEach(this::requirePlain);
    }
  }

  /**
   * Takes a term apart.
   *
   * @param slots finds the slot for a term that the client does not evaluate
   * @param cellTimes finds the slot for the write time or the TTL of a whole cell
   */
  SelectorFormula read(
      Term term, ToIntFunction<Term> slots, ToIntBiFunction<Term.Call, ProtectedColumn> cellTimes) {
    if (isSecret(term)) {
      requireKnownCalls(term);
    }
    Map<Term, Integer> given = new HashMap<>();
    Map<Term, Integer> times = new HashMap<>();
    Map<String, DataType> hints = new HashMap<>();
    Deque<Term> pending = new ArrayDeque<>(List.of(term));
    while (!pending.isEmpty()) {
      Term next = pending.pop();
      if (next instanceof Term.Call call && isCellTime(call) && isSecret(call)) {
        times.put(call, cellTimes.applyAsInt(call, table.encryptedIn(call).get(0)));
      } else if (isLeaf(next)) {
        given.put(next, slots.applyAsInt(next));
        continue;
      } else if (next instanceof Term.Hint hint) {
        hints.put(
            hint.type(),
            CqlTypes.resolve(
                CqlTypes.parse(hint.type()), name -> schema.type(table.keyspace(), name)));
      }
      List<Term> operands = operandsOf(next);
      for (int i = operands.size() - 1; i >= 0; i--) {
        pending.push(operands.get(i));
      }
    }
    return new SelectorFormula(term, Map.copyOf(given), Map.copyOf(times), Map.copyOf(hints));
  }

  /**
   * Whether a call is of one of Cassandra's scalar functions, and of no user's of the same name.
   */
  boolean isNative(Term.Call call) {
    return ScalarFunctions.has(call.nativeName())
        && (call.keyspace() != null
            || !(schema.hasFunction(table.keyspace(), call.name())
                || schema.hasAggregate(table.keyspace(), call.name())));
  }

  /**
   * Refuses a call of a function that neither the client nor the schema has. Its arguments would go
   * to the server, and it might be an aggregate.
   */
  void requireKnownCalls(Term term) {
    for (Term.Call call : term.find(Term.Call.class)) {
      CqlIdentifier keyspace = Objects.requireNonNullElse(call.keyspace(), table.keyspace());
      if (!(isNative(call)
          || call.isNativeAggregate()
          || CELL_TIMES.contains(call.nativeName())
          || call.nativeName().equals("token")
          || schema.hasFunction(keyspace, call.name())
          || isUserAggregate(call))) {
        throw new SchemaMismatch(
            "Unknown function "
                + CqlNames.cql(call.name())
                + " in a SELECT that the client evaluates for "
                + table.label());
      }
    }
  }

  boolean isUserAggregate(Term.Call call) {
    return schema.hasAggregate(
        Objects.requireNonNullElse(call.keyspace(), table.keyspace()), call.name());
  }

  private boolean isLeaf(Term term) {
    if (term instanceof Term.Call call) {
      return !isNative(call);
    } else if (term instanceof Term.Part) {
      return rootOf(term) instanceof Term.Column column && !isSecret(column);
    }
    return term instanceof Term.Column || term instanceof Term.CountAll;
  }

  /** Whether the server gives the right answer for a cell, since it does not look at the value. */
  private boolean isBlind(Term term) {
    if (!(term instanceof Term.Call call)
        || !call.children().stream().allMatch(Term.Column.class::isInstance)) {
      return false;
    }
    List<CqlIdentifier> columns = call.columnNames();
    return switch (call.nativeName()) {
      case "token" -> columns.equals(table.schema().partitionKey());
      // A plain table has a time for each element of such a value.
      case "writetime", "maxwritetime", "ttl" ->
          table.encryptedIn(call).stream().noneMatch(column -> CqlTypes.isMultiCell(column.type()));
      default -> false;
    };
  }

  private static boolean isCellTime(Term.Call call) {
    return CELL_TIMES.contains(call.nativeName())
        && call.children().size() == 1
        && rootOf(call.children().get(0)) instanceof Term.Column;
  }

  private static Term rootOf(Term term) {
    return term instanceof Term.Part part ? rootOf(part.whole()) : term;
  }

  /** The selectors in a term. A key in braces that names no column may name a user type's field. */
  private List<Term> operandsOf(Term term) {
    if (term instanceof Term.Part part) {
      return List.of(part.whole());
    }
    if (!(term instanceof Term.MapLiteral braces)) {
      return term.children();
    }
    List<Term> operands = new ArrayList<>();
    for (Map.Entry<Term, Term> entry : braces.entries()) {
      if (!(entry.getKey() instanceof Term.Column name)
          || table.schema().columns().containsKey(name.name())) {
        operands.add(entry.getKey());
      }
      operands.add(entry.getValue());
    }
    return operands;
  }
}
