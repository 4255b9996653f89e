package io.blindsum.privatequery.internal.plan;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.query.Filter;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;

/** A filter as mappings and the gates that join them. Immutable. */
final class Circuit {
  private final TableInfo table;
  private final Noise noise;
  private final List<Mapping> mappings = new ArrayList<>();
  private final Gate root;

  /** Throws a {@link BlindsumException} if the filter takes more mappings than a request holds. */
  Circuit(TableInfo table, Filter filter, Noise noise) {
    this.table = table;
    this.noise = noise;
    this.root = filter.equals(Filter.EVERYTHING) ? input(new Mapping.Always()) : gate(filter);
  }

  List<Mapping> mappings() {
    return Collections.unmodifiableList(mappings);
  }

  /** The power of two after which a mapping repeats in its ciphertext. */
  int period(int mapping) {
    return 1 << Sizes.log2(mappings.get(mapping).size(table));
  }

  /** The gates that join indicators. One that is used twice is computed once. */
  Set<Gate.Pair> gates() {
    Set<Gate.Pair> gates = new HashSet<>();
    collect(root, gates);
    return gates;
  }

  private static void collect(Gate gate, Set<Gate.Pair> gates) {
    if (gate instanceof Gate.Pair pair && gates.add(pair)) {
      collect(pair.left(), gates);
      collect(pair.right(), gates);
    }
  }

  /** The noise of the result. */
  double noise() {
    return noiseOf(root);
  }

  /** Returns the filter's indicators for one chunk, given those of each mapping. */
  BfvCiphertext evaluate(List<BfvCiphertext> inputs, BfvEvaluator evaluator) {
    return evaluate(root, inputs, new HashMap<>(), evaluator);
  }

  private static BfvCiphertext evaluate(
      Gate gate,
      List<BfvCiphertext> inputs,
      Map<Gate, BfvCiphertext> known,
      BfvEvaluator evaluator) {
    if (!(gate instanceof Gate.Pair pair)) {
      return inputs.get(((Gate.Indicator) gate).mapping());
    }
    BfvCiphertext result = known.get(gate);
    if (result == null) {
      BfvCiphertext left = evaluate(pair.left(), inputs, known, evaluator);
      BfvCiphertext right = evaluate(pair.right(), inputs, known, evaluator);
      result =
          switch (pair.operator()) {
            case AND -> evaluator.multiply(left, right);
            case OR ->
                evaluator.subtract(evaluator.add(left, right), evaluator.multiply(left, right));
            case EITHER -> evaluator.add(left, right);
          };
      known.put(gate, result);
    }
    return result;
  }

  private double noiseOf(Gate gate) {
    if (gate instanceof Gate.Pair pair) {
      double growth = pair.operator() == Gate.Connective.EITHER ? 1 : noise.ofMultiplication();
      return Math.max(noiseOf(pair.left()), noiseOf(pair.right())) + growth;
    }
    return Noise.ROTATED + noise.ofProducts(period(((Gate.Indicator) gate).mapping()));
  }

  private Gate gate(Filter filter) {
    if (isNarrow(filter)) {
      return input(new Mapping.WholeColumn(filter.columns().first(), filter));
    } else if (filter instanceof Filter.Junction junction) {
      return junction(junction);
    }
    Filter.Leaf leaf = (Filter.Leaf) filter;
    if (leaf.form() == Filter.Form.NULLNESS) {
      return input(new Mapping.Nullness(leaf));
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Mapping.span(table.column(leaf.column())));
    return holds(leaf, 0, Sizes.parts(bits, Mapping.BITS));
  }

  private boolean isNarrow(Filter filter) {
    SortedSet<Integer> columns = filter.columns();
    return columns.size() == 1 && Mapping.WholeColumn.fits(table.column(columns.first()));
  }

  /** Gives operands on the same narrow column one mapping, and joins the quietest gates first. */
  private Gate junction(Filter.Junction junction) {
    List<Gate> gates = new ArrayList<>();
    Map<Integer, List<Filter>> narrow = new TreeMap<>();
    for (Filter part : junction.parts()) {
      if (isNarrow(part)) {
        narrow.computeIfAbsent(part.columns().first(), column -> new ArrayList<>()).add(part);
      } else {
        gates.add(gate(part));
      }
    }
    narrow.values().forEach(parts -> gates.add(gate(Filter.join(junction.all(), parts))));
    Gate.Connective operator = junction.all() ? Gate.Connective.AND : Gate.Connective.OR;
    while (gates.size() > 1) {
      gates.sort(Comparator.comparingDouble(this::noiseOf));
      gates.add(new Gate.Pair(operator, gates.remove(0), gates.remove(0)));
    }
    return gates.get(0);
  }

  /** Compares the bytes from {@code low} up to {@code high}: AB < CD is A < C or A = C, B < D. */
  private Gate holds(Filter.Leaf leaf, int low, int high) {
    if (high - low == 1) {
      return input(new Mapping.Digit(leaf, low, false));
    }
    int middle = (low + high) / 2;
    Gate byLower =
        new Gate.Pair(Gate.Connective.AND, ties(leaf, middle, high), holds(leaf, low, middle));
    return leaf.form() == Filter.Form.EQUAL
        ? byLower
        : new Gate.Pair(Gate.Connective.EITHER, holds(leaf, middle, high), byLower);
  }

  private Gate ties(Filter.Leaf leaf, int low, int high) {
    int middle = (low + high) / 2;
    return high - low == 1
        ? input(new Mapping.Digit(leaf, low, true))
        : new Gate.Pair(Gate.Connective.AND, ties(leaf, middle, high), ties(leaf, low, middle));
  }

  private Gate input(Mapping mapping) {
    if (!mappings.contains(mapping)) {
      if (mappings.size() == QueryPlan.MOST_QUESTIONS) {
        throw new BlindsumException(
            "the filter takes more than " + QueryPlan.MOST_QUESTIONS + " 8-bit mappings");
      }
      mappings.add(mapping);
    }
    return new Gate.Indicator(mappings.indexOf(mapping));
  }
}
