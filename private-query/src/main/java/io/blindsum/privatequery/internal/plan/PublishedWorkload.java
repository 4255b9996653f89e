package io.blindsum.privatequery.internal.plan;

import java.util.List;
import java.util.stream.IntStream;

/** Counts what {@link CircuitEvaluation} does for a plan, stage by stage. Immutable. */
record PublishedWorkload(PublishedPlan plan, int threads) {
  /** The keyed steps of a rotation to a far shift, on average. */
  private static final int STEPS_PER_JUMP = 4;

  /** The operands and results that a thread holds beside what its stage keeps. */
  private static final int SPARE_CIPHERTEXTS = 4;

  QueryWorkload workload() {
    double rows = plan.table().rows();
    List<WorkPhase> phases =
        List.of(
            new WorkPhase(1).add(WorkUnit.PLAIN_STEP, rows * RowCosts.ofGrouping(plan.shape())),
            mapping(),
            circuit(),
            new WorkPhase(plan.shape().measures().size())
                .add(
                    WorkUnit.PLAIN_STEP,
                    rows * (RowCosts.ofMeasures(plan.shape()) + plan.digits().channels())),
            reduction());
    return new QueryWorkload(plan, threads, phases, workingBytes(), answers());
  }

  private WorkPhase mapping() {
    WorkPhase phase = new WorkPhase(segments());
    for (int mapping = 0; mapping < plan.questionCount(); mapping++) {
      int period = plan.circuit().period(mapping);
      int segments = ElementwiseMapping.segments(period);
      double shifts = Math.min(period, plan.table().rows());
      double rotations =
          IntStream.range(0, segments)
                  .map(segment -> keyedSteps(segment * ElementwiseMapping.SEGMENT))
                  .sum()
              + period
              - segments;
      double windows = Math.ceil(shifts / ElementwiseMapping.WINDOW);
      phase
          .add(WorkUnit.ROTATION, plan.batches() * Math.min(rotations, STEPS_PER_JUMP * shifts))
          .add(WorkUnit.TRANSFORM, plan.batches() * shifts)
          .add(WorkUnit.ENCODING, plan.chunks() * shifts)
          .add(WorkUnit.PRODUCT, plan.chunks() * shifts)
          .add(WorkUnit.PRODUCT_SUM, plan.chunks() * windows)
          .add(WorkUnit.ADDITION, plan.chunks() * windows);
    }
    return phase;
  }

  private WorkPhase circuit() {
    WorkPhase phase = new WorkPhase(chunksAtOnce());
    for (Gate.Pair gate : plan.circuit().gates()) {
      phase.add(WorkUnit.TRANSFORM, 1.5 * plan.chunks());
      switch (gate.operator()) {
        case AND -> phase.add(WorkUnit.MULTIPLICATION, plan.chunks());
        case EITHER -> phase.add(WorkUnit.ADDITION, plan.chunks());
        case OR ->
            phase
                .add(WorkUnit.MULTIPLICATION, plan.chunks())
                .add(WorkUnit.ADDITION, 2.0 * plan.chunks());
      }
    }
    return phase;
  }

  private WorkPhase reduction() {
    double left = (double) plan.mostItems();
    WorkPhase phase = new WorkPhase(plan.mostItems() / Math.max(1, plan.batches()));
    mask(phase, left).add(WorkUnit.ENCODING, left + plan.batches() * plan.merges());
    for (int step = 0; step < plan.steps(); step++) {
      boolean merging = step < plan.merges();
      if (merging) {
        left = Math.max(plan.batches(), Math.ceil(left / 2));
        mask(phase, left).add(WorkUnit.TRANSFORM, 2 * left);
      }
      phase
          .add(WorkUnit.ROTATION, left * keyedSteps(1 << step))
          .add(WorkUnit.ADDITION, merging ? 4 * left : left);
    }
    if (plan.merges() < plan.steps()) {
      mask(phase, left)
          .add(WorkUnit.ENCODING, left)
          .add(WorkUnit.TRANSFORM, 2 * left)
          .add(WorkUnit.ADDITION, left);
    }
    return phase
        .add(WorkUnit.TRANSFORM, (double) answers())
        .add(WorkUnit.SHRINKING, (double) answers());
  }

  private static WorkPhase mask(WorkPhase phase, double count) {
    return phase.add(WorkUnit.PRODUCT, count).add(WorkUnit.PRODUCT_SUM, count);
  }

  /** The stages of a batch follow each other, so the largest of them counts. */
  private long workingBytes() {
    long chunks = chunksAtOnce();
    long indicators = chunks * plan.questionCount();
    long mapping =
        indicators
            + Math.min(threads, segments())
                * (ElementwiseMapping.WINDOW * 3L / 2 + SPARE_CIPHERTEXTS);
    long circuit =
        indicators
            + chunks
            + Math.min(threads, chunks) * (plan.circuit().gates().size() + SPARE_CIPHERTEXTS);
    long reduction =
        chunks
            + plan.merges()
            + Math.min(threads, plan.mostItems()) * (plan.steps() + SPARE_CIPHERTEXTS);
    long rows = chunks * plan.parameters().slots();
    return Math.max(mapping, Math.max(circuit, reduction)) * QueryWorkload.ciphertextBytes(plan)
        + rows * (plan.digits().channels() + (long) Short.BYTES * plan.questionCount())
        + RowCosts.groupingBytes(plan.table(), plan.shape());
  }

  private long answers() {
    return plan.mostItems() / HybridReduction.MOST_ITEMS + plan.batches();
  }

  private int chunksAtOnce() {
    return Math.min(plan.chunks(), plan.chunksPerBatch());
  }

  private int segments() {
    return IntStream.range(0, plan.questionCount())
        .map(mapping -> ElementwiseMapping.segments(plan.circuit().period(mapping)))
        .sum();
  }

  /** The rotations with keys that add up to a distance. */
  private static int keyedSteps(int distance) {
    int steps = 0;
    int left = distance;
    for (int index = PublishedPlan.ROTATIONS.size() - 1; index >= 0; index--) {
      steps += left / PublishedPlan.ROTATIONS.get(index);
      left %= PublishedPlan.ROTATIONS.get(index);
    }
    return steps;
  }
}
