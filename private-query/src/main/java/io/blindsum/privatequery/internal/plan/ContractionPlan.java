package io.blindsum.privatequery.internal.plan;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.query.Filter;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.query.SecretThreshold;
import io.blindsum.privatequery.internal.query.ShapeCodec;
import io.blindsum.privatequery.internal.table.RowGroup;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One choice of inner columns and of a tile size. The package's comment gives the method. */
final class ContractionPlan implements QueryPlan {
  /** Degree 8192 allows 218 bits at 128-bit security; this takes 180. Slots hold 40 bits. */
  public static final BfvParameters PARAMETERS =
      new BfvParameters(8192, 1_099_511_922_689L, List.of(60, 60, 60), List.of(16, 256), false);

  private static final int LEVEL = 2;
  private static final Noise NOISE = new Noise(PARAMETERS);
  private static final int PLAINTEXT_BYTES = LEVEL * PARAMETERS.slots() * Long.BYTES;
  private static final long GROUP_BYTES = 96;
  private static final long GROUP_COLUMN_BYTES = 48;
  private static final long SHAPE_BYTES = 128L * ShapeCodec.MOST_NODES;
  private static final int MOST_PLAINTEXTS = 4096;
  private static final int MOST_COLUMNS = 10;
  private static final int MOST_PARTS = 6;

  // Milliseconds. A ciphertext that is sent is charged for a link of 100 Mbit/s.
  private static final double QUESTION_COST = 24;
  private static final double ANSWER_COST = 13;
  private static final double ROTATION_COST = 1.2;
  private static final double PRODUCT_COST = 0.15;

  private record MatrixKey(
      String table,
      List<Integer> inner,
      List<Integer> outer,
      Tiling tiling,
      QueryShape unfiltered) {}

  private final QueryShape shape;
  private final DictionaryGrid inner;
  private final DictionaryGrid outer;
  private final FilterSplit split;
  private final List<Integer> cases;
  private final Tiling tiling;
  private final int digitBits;
  private final int mostChannels;
  private final int mostAnswers;

  private ContractionPlan(
      QueryShape shape,
      DictionaryGrid inner,
      DictionaryGrid outer,
      FilterSplit split,
      int side,
      List<Integer> mostBits) {
    this.shape = shape;
    this.inner = inner;
    this.outer = outer;
    this.split = split;
    cases = split.cases();
    tiling = new Tiling(PARAMETERS.slots(), side, inner.size());
    digitBits = Sizes.log2(PARAMETERS.plainModulus()) - 2 - Sizes.log2(tiling.terms());
    mostChannels = SlotDigits.covering(digitBits, mostBits).channels();
    long lines = Math.min((long) outer.size() * shape.mostGroups(inner.table()), Integer.MAX_VALUE);
    mostAnswers = tiling.answers(lines * Math.max(1, mostChannels));
  }

  /**
   * Returns the cheapest plan.
   *
   * @throws BlindsumException if the dictionaries are too large, or a column has none
   */
  public static QueryPlan of(TableInfo table, QueryShape shape) {
    List<Integer> columns = List.copyOf(shape.filter().columns());
    for (int column : columns) {
      if (!table.column(column).hasDictionary()) {
        throw new BlindsumException(
            "column " + table.column(column).name() + " has too many values for a dictionary");
      }
    }
    List<Integer> mostBits = shape.mostBits(table, table.rows());
    List<ContractionPlan> plans = new ArrayList<>();
    // Among plans of one cost the first wins, which leaves least to the analyst.
    int all = columns.size() > MOST_COLUMNS ? -1 : (1 << columns.size()) - 1;
    for (int chosen = all; chosen >= (columns.isEmpty() ? 0 : 1); chosen--) {
      DictionaryGrid inner = new DictionaryGrid(table, select(columns, chosen));
      DictionaryGrid outer = new DictionaryGrid(table, select(columns, ~chosen));
      FilterSplit split = FilterSplit.of(shape.filter(), inner.columns());
      if (split.parts().size() <= MOST_PARTS
          && inner.size() <= MOST_QUESTIONS * PARAMETERS.slots()) {
        for (int side : Tiling.SIDES) {
          plans.add(new ContractionPlan(shape, inner, outer, split, side, mostBits));
        }
      }
    }
    return plans.stream()
        .filter(ContractionPlan::isWithinLimits)
        .min(Comparator.comparingDouble(QueryPlan::cost))
        .orElseThrow(
            () ->
                new BlindsumException(
                    "the filtered columns, groups and sums have too many combinations"));
  }

  private static List<Integer> select(List<Integer> columns, int bits) {
    return IntStream.range(0, columns.size())
        .filter(index -> ((bits >> index) & 1) == 1)
        .mapToObj(columns::get)
        .toList();
  }

  private boolean isWithinLimits() {
    return questionCount() <= MOST_QUESTIONS
        && mostChannels <= SlotDigits.MOST_CHANNELS
        && (long) cases.size() * mostAnswers <= MOST_ANSWERS
        && mostPlaintexts() <= MOST_PLAINTEXTS
        && NOISE.fits(noise(), LEVEL);
  }

  private long mostPlaintexts() {
    return (long) mostAnswers * tiling.terms();
  }

  /** A matrix is kept with its shape and its groups, and many groups outweigh the plaintexts. */
  private long mostBytesKept() {
    long groupBytes = GROUP_BYTES + GROUP_COLUMN_BYTES * shape.groupBy().size();
    return mostPlaintexts() * PLAINTEXT_BYTES
        + shape.mostGroups(inner.table()) * groupBytes
        + SHAPE_BYTES;
  }

  private double noise() {
    return Noise.ROTATED + NOISE.ofProducts(tiling.terms());
  }

  @Override
  public Route route() {
    return Route.CONTRACTION;
  }

  @Override
  public BfvParameters parameters() {
    return PARAMETERS;
  }

  @Override
  public int level() {
    return LEVEL;
  }

  @Override
  public int questionCount() {
    return cases.size() * tiling.pieces();
  }

  @Override
  public double cost() {
    double perPiece = QUESTION_COST + (tiling.babySteps() - 1) * ROTATION_COST;
    double perAnswer =
        ANSWER_COST + (tiling.giantSteps() - 1) * ROTATION_COST + tiling.terms() * PRODUCT_COST;
    return cases.size() * (tiling.pieces() * perPiece + mostAnswers * perAnswer);
  }

  @Override
  public QueryWorkload workload(int threads, boolean prepared) {
    long cells = (long) shape.mostGroups(inner.table()) * outer.size() * inner.size();
    return new ContractionWorkload(this, inner.table(), shape, tiling, cells, mostAnswers)
        .workload(threads, prepared);
  }

  @Override
  public boolean isPrepared(TableData table, BoundedStore<Object, Object> prepared) {
    return prepared.get(matrixKey(table)) != null;
  }

  private MatrixKey matrixKey(TableData table) {
    QueryShape unfiltered = new QueryShape(Filter.EVERYTHING, shape.groupBy(), shape.measures());
    return new MatrixKey(table.hash(), inner.columns(), outer.columns(), tiling, unfiltered);
  }

  @Override
  public double expectedBudget() {
    return NOISE.budget(noise(), LEVEL);
  }

  @Override
  public String describe() {
    return "contraction over %s, leaving %s to the analyst, in tiles of %d"
        .formatted(names(inner), names(outer), tiling.side());
  }

  private static List<String> names(DictionaryGrid grid) {
    return grid.columns().stream().map(column -> grid.table().column(column).name()).toList();
  }

  @Override
  public List<long[]> questions(List<SecretThreshold> cuts) {
    int[] caseOfEntry = new int[tiling.entries()];
    Arrays.setAll(caseOfEntry, entry -> split.caseOf(leaf -> inner.holds(leaf, cuts, entry)));
    List<long[]> questions = new ArrayList<>();
    for (int truths : cases) {
      for (int piece = 0; piece < tiling.pieces(); piece++) {
        long[] slots = new long[tiling.slots()];
        for (int ring = 0; ring < tiling.rings(); ring++) {
          for (int place = 0; place < tiling.side(); place++) {
            int entry = tiling.entry(piece, ring, place);
            boolean inCase = entry < caseOfEntry.length && caseOfEntry[entry] == truths;
            slots[tiling.slot(ring, place)] = inCase ? 1 : 0;
          }
        }
        questions.add(slots);
      }
    }
    return questions;
  }

  @Override
  public Reply answer(
      TableData table,
      List<BfvCiphertext> questions,
      BfvEvaluator evaluator,
      BoundedStore<Object, Object> prepared,
      WorkMeter meter) {
    Object matrix =
        prepared.getOrMake(
            matrixKey(table),
            mostBytesKept(),
            () ->
                new Matrix(
                    new DataCube(table, shape, inner, outer, digitBits, meter),
                    tiling,
                    evaluator,
                    LEVEL,
                    meter));
    return ((Matrix) matrix).multiply(questions, evaluator);
  }

  @Override
  public BigInteger[][] sums(
      List<SecretThreshold> cuts, List<RowGroup> groups, SlotDigits digits, List<long[]> answers) {
    int points = outer.size();
    long lines = (long) digits.channels() * groups.size() * points;
    int perCase = tiling.answers(lines);
    MessageDecoder.require(answers.size() == (long) cases.size() * perCase, "it lacks some sums");
    GroupTotals tally = new GroupTotals(groups.size(), digits);
    for (int index = 0; index < cases.size(); index++) {
      boolean[] passes = passingPoints(cases.get(index), cuts);
      for (int answer = 0; answer < perCase; answer++) {
        long[] slots = answers.get(index * perCase + answer);
        for (int ring = 0; ring < tiling.rings(); ring++) {
          for (int place = 0; place < tiling.side(); place++) {
            int line = tiling.line(answer, ring, place);
            if (line < lines && passes[line % points]) {
              int series = line / points;
              tally.add(
                  series % groups.size(), series / groups.size(), slots[tiling.slot(ring, place)]);
            }
          }
        }
      }
    }
    return tally.sums();
  }

  private boolean[] passingPoints(int truths, List<SecretThreshold> cuts) {
    boolean[] passes = new boolean[outer.size()];
    IntStream.range(0, passes.length)
        .forEach(
            point -> passes[point] = split.passes(truths, leaf -> outer.holds(leaf, cuts, point)));
    return passes;
  }
}
