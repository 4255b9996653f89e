package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.Formula;
import io.blindsum.privatequery.internal.table.TableData;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The provider's work on one request, a batch at a time. It takes the table's rows in the order
 * that the batches count them. Not thread-safe.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
record CircuitEvaluation(
    PublishedPlan plan,
    TableData table,
    int[] rows,
    List<BfvCiphertext> questions,
    BfvEvaluator evaluator,
    WorkMeter meter) {
  private static final int SLOTS = PublishedPlan.PARAMETERS.slots();

  /** Returns the batch's answers. Their items are ordered by run and then by channel. */
  List<BfvCiphertext> run(ChunkBatch batch) {
    List<BfvCiphertext> indicators = indicators(batch);
    byte[][] digits = digits(batch);
    int items = batch.runs().size() * digits.length;
    int span = HybridReduction.span(items);
    HybridReduction reduction =
        new HybridReduction(evaluator, meter, SLOTS, plan.level(), span, plan.merges());
    List<BfvCiphertext> answers = new ArrayList<>();
    for (int start = 0; start < items; start += span) {
      int first = start;
      answers.add(
          evaluator.shrink(
              reduction.reduce(item -> product(batch, first + item, indicators, digits))));
    }
    return answers;
  }

  private List<BfvCiphertext> indicators(ChunkBatch batch) {
    Circuit circuit = plan.circuit();
    int chunks = Sizes.parts(batch.end() - batch.start(), SLOTS);
    List<ElementwiseMapping> mappings = new ArrayList<>();
    List<Runnable> segments = new ArrayList<>();
    for (int index = 0; index < questions.size(); index++) {
      Mapping mapping = circuit.mappings().get(index);
      List<int[]> indices = ParallelTasks.map(chunks, chunk -> indices(mapping, batch, chunk));
      int question = index;
      ElementwiseMapping applied =
          new ElementwiseMapping(
              () -> questions.get(question),
              circuit.period(index),
              indices,
              plan.level(),
              evaluator,
              meter);
      mappings.add(applied);
      IntStream.range(0, ElementwiseMapping.segments(circuit.period(index)))
          .forEach(segment -> segments.add(() -> applied.runSegment(segment)));
    }
    ParallelTasks.run(segments.size(), segment -> segments.get(segment).run());
    return ParallelTasks.map(
        chunks,
        chunk -> {
          List<BfvCiphertext> inputs = mappings.stream().map(one -> one.indicators(chunk)).toList();
          return evaluator.toNtt(circuit.evaluate(inputs, evaluator));
        });
  }

  private int[] indices(Mapping mapping, ChunkBatch batch, int chunk) {
    meter.checkpoint();
    int first = batch.start() + chunk * SLOTS;
    int[] indices = new int[SLOTS];
    Arrays.setAll(
        indices,
        slot ->
            first + slot < batch.end() ? mapping.indexOf(table, rows[first + slot]) : Mapping.NONE);
    return indices;
  }

  /** Returns the measures' digits, by channel and then by row of the batch. */
  private byte[][] digits(ChunkBatch batch) {
    SlotDigits split = plan.digits();
    byte[][] digits = new byte[split.channels()][batch.end() - batch.start()];
    ParallelTasks.run(
        split.counts().size(),
        measure -> {
          Formula formula = plan.shape().measures().get(measure);
          int channel = split.firstChannel(measure);
          IntConsumer counter =
              meter.rowCounter(RowCosts.ofFormula(formula) + split.counts().get(measure));
          for (int row = batch.start(); row < batch.end(); row++) {
            counter.accept(row);
            BigDecimal value = formula.evaluate(table, rows[row]);
            BigInteger unscaled = value == null ? BigInteger.ZERO : value.unscaledValue();
            for (int place = 0; place < split.counts().get(measure); place++) {
              digits[channel + place][row - batch.start()] = (byte) split.digit(unscaled, place);
            }
          }
        });
    return digits;
  }

  private Optional<BfvCiphertext> product(
      ChunkBatch batch, int item, List<BfvCiphertext> indicators, byte[][] digits) {
    if (item / digits.length >= batch.runs().size()) {
      return Optional.empty();
    }
    meter.checkpoint();
    ChunkBatch.Run run = batch.runs().get(item / digits.length);
    long[] slots = new long[SLOTS];
    for (int row = run.start(); row < run.end(); row++) {
      slots[row % SLOTS] = digits[item % digits.length][row - batch.start()];
    }
    if (Arrays.stream(slots).allMatch(digit -> digit == 0)) {
      return Optional.empty();
    }
    meter.count(WorkUnit.ENCODING, 1);
    BfvCiphertext chunk = indicators.get((run.start() - batch.start()) / SLOTS);
    return Optional.of(evaluator.multiply(chunk, evaluator.encode(slots, plan.level())));
  }
}
