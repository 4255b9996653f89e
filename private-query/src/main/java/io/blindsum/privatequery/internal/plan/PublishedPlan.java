package io.blindsum.privatequery.internal.plan;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.query.SecretThreshold;
import io.blindsum.privatequery.internal.table.Grouping;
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
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The paper's protocol, at the lowest level that its noise allows.
 *
 * @param merges the steps of the reduction that merge ciphertexts in pairs
 */
record PublishedPlan(
    TableInfo table, QueryShape shape, Circuit circuit, SlotDigits digits, int merges, int level)
    implements QueryPlan {
  /** The steps that have keys. */
  static final List<Integer> ROTATIONS = List.of(1, 4, 32, 256);

  public static final BfvParameters PARAMETERS = parameters(ROTATIONS);

  private static final Noise NOISE = new Noise(PARAMETERS);
  private static final int DIGIT_BITS = 3;

  /** These two bound the memory of a batch: its indicators take up to 2 MiB each. */
  private static final int MOST_INDICATORS = 256;

  private static final int MOST_CHUNKS = 32;

  // Milliseconds at the top level.
  private static final double ROTATION_COST = 25;
  private static final double PRODUCT_COST = 4;
  private static final double MULTIPLICATION_COST = 80;

  /**
   * Returns the cheapest plan.
   *
   * @throws BlindsumException if the noise budget or the size of a message does not allow any
   */
  public static QueryPlan of(TableInfo table, QueryShape shape) {
    Circuit circuit = new Circuit(table, shape.filter(), NOISE);
    SlotDigits digits = SlotDigits.covering(DIGIT_BITS, shape.mostBits(table, 1));
    PublishedPlan quietest =
        new PublishedPlan(table, shape, circuit, digits, 0, PARAMETERS.topLevel());
    if (digits.channels() > SlotDigits.MOST_CHANNELS
        || quietest.mostItems() / HybridReduction.MOST_ITEMS + quietest.batches() > MOST_ANSWERS) {
      throw new BlindsumException("the response would be too large for so many groups and sums");
    }
    List<QueryPlan> plans = new ArrayList<>();
    for (int merges = 0; merges <= quietest.steps(); merges++) {
      for (int level = 2; level <= PARAMETERS.topLevel(); level++) {
        PublishedPlan plan = new PublishedPlan(table, shape, circuit, digits, merges, level);
        if (NOISE.fits(plan.noise(), level)) {
          plans.add(plan);
          break;
        }
      }
    }
    return plans.stream()
        .min(Comparator.comparingDouble(QueryPlan::cost))
        .orElseThrow(
            () ->
                new BlindsumException(
                    "the filter is so deep that it would exhaust the noise budget"));
  }

  /** The paper's: degree 16384 with all the 438 bits that 128-bit security allows. */
  static BfvParameters parameters(List<Integer> rotations) {
    return new BfvParameters(
        16384, 163841, List.of(48, 48, 48, 49, 49, 49, 49, 49, 49), rotations, true);
  }

  int chunks() {
    return Sizes.parts(table.rows(), PARAMETERS.slots());
  }

  int chunksPerBatch() {
    return Math.min(MOST_CHUNKS, MOST_INDICATORS / questionCount());
  }

  int batches() {
    return Sizes.parts(chunks(), chunksPerBatch());
  }

  long mostItems() {
    return (chunks() + shape.mostGroups(table) - 1L) * digits.channels();
  }

  /** The most steps that the reduction of a batch can have. */
  int steps() {
    long runs = Math.min(chunks(), chunksPerBatch()) + shape.mostGroups(table) - 1L;
    return Sizes.log2(HybridReduction.span(runs * digits.channels()));
  }

  private double noise() {
    int folds = steps() - merges;
    return circuit.noise()
        + NOISE.ofProducts(1)
        + merges * NOISE.ofProducts(4)
        + (folds == 0 ? 0 : folds + NOISE.ofProducts(1L << folds));
  }

  @Override
  public Route route() {
    return Route.PUBLISHED;
  }

  @Override
  public BfvParameters parameters() {
    return PARAMETERS;
  }

  @Override
  public int questionCount() {
    return circuit.mappings().size();
  }

  @Override
  public double cost() {
    double size = (double) level / PARAMETERS.topLevel();
    double rotation = ROTATION_COST * size * (level + 1) / (PARAMETERS.topLevel() + 1);
    double product = PRODUCT_COST * size;
    double shifts = IntStream.range(0, questionCount()).map(circuit::period).sum();
    double merged = (double) mostItems() / (1 << merges);
    // A fold's stride takes two keyed rotations on average.
    double rotations = batches() * shifts + mostItems() - merged + 2 * merged * (steps() - merges);
    return rotations * rotation
        + (chunks() * shifts + 2.0 * mostItems()) * product
        + (chunks() + 1.0) * questionCount() * MULTIPLICATION_COST * size;
  }

  @Override
  public QueryWorkload workload(int threads, boolean prepared) {
    return new PublishedWorkload(this, threads).workload();
  }

  @Override
  public boolean isPrepared(TableData data, BoundedStore<Object, Object> prepared) {
    return false;
  }

  @Override
  public double expectedBudget() {
    return NOISE.budget(noise(), level);
  }

  @Override
  public String describe() {
    return "published protocol with %d mappings, %d primes, and %d of %d reduction steps merging"
        .formatted(questionCount(), level, merges, steps());
  }

  @Override
  public List<long[]> questions(List<SecretThreshold> cuts) {
    List<long[]> questions = new ArrayList<>();
    for (Mapping mapping : circuit.mappings()) {
      int period = circuit.period(questions.size());
      long[] slots = new long[PARAMETERS.slots()];
      for (int index = 0; index < mapping.size(table); index++) {
        slots[index] = mapping.truth(table, cuts, index) ? 1 : 0;
      }
      for (int slot = period; slot < slots.length; slot++) {
        slots[slot] = slots[slot - period];
      }
      questions.add(slots);
    }
    return questions;
  }

  @Override
  public Reply answer(
      TableData data,
      List<BfvCiphertext> questions,
      BfvEvaluator evaluator,
      BoundedStore<Object, Object> prepared,
      WorkMeter meter) {
    Grouping grouping =
        new Grouping(data, shape.groupBy(), meter.rowCounter(RowCosts.ofGrouping(shape)));
    CircuitEvaluation execution =
        new CircuitEvaluation(this, data, grouping.rowsByGroup(), questions, evaluator, meter);
    List<BfvCiphertext> answers = new ArrayList<>();
    for (ChunkBatch batch :
        ChunkBatch.divide(grouping.groups(), PARAMETERS.slots(), chunksPerBatch())) {
      answers.addAll(execution.run(batch));
    }
    return new Reply(grouping.groups(), digits, answers);
  }

  @Override
  public BigInteger[][] sums(
      List<SecretThreshold> cuts, List<RowGroup> groups, SlotDigits used, List<long[]> answers) {
    MessageDecoder.require(used.equals(digits), "its digits are not the plan's");
    int channels = digits.channels();
    GroupTotals tally = new GroupTotals(groups.size(), digits);
    Iterator<long[]> next = answers.iterator();
    for (ChunkBatch batch : ChunkBatch.divide(groups, PARAMETERS.slots(), chunksPerBatch())) {
      int items = batch.runs().size() * channels;
      int span = HybridReduction.span(items);
      for (int first = 0; first < items; first += span) {
        MessageDecoder.require(next.hasNext(), "it lacks some sums");
        long[] slots = next.next();
        for (int slot = 0; slot < slots.length; slot++) {
          int item = first + slot % span;
          if (item < items) {
            tally.add(batch.runs().get(item / channels).group(), item % channels, slots[slot]);
          }
        }
      }
    }
    return tally.sums();
  }
}
