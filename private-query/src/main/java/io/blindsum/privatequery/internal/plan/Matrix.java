package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.table.RowGroup;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvEvaluator;
import io.blindsum.seal.internal.bfv.BfvPlaintext;
import java.util.ArrayList;
import java.util.List;

/** A cube as plaintexts in NTT form, which serve every analyst and every constant. Immutable. */
final class Matrix {
  /** The plain steps that gather the slots of one plaintext. */
  static final int STEPS_PER_DIAGONAL = ContractionPlan.PARAMETERS.slots();

  private final List<RowGroup> groups;
  private final SlotDigits digits;
  private final Tiling tiling;
  private final int answers;

  /** Ordered by answer, piece and diagonal. */
  private final List<BfvPlaintext> diagonals;

  Matrix(DataCube cube, Tiling tiling, BfvEvaluator evaluator, int level, WorkMeter meter) {
    this.groups = cube.groups();
    this.digits = cube.digits();
    this.tiling = tiling;
    this.answers = tiling.answers(cube.lines());
    this.diagonals =
        ParallelTasks.map(
            answers * tiling.terms(),
            index -> {
              meter.count(WorkUnit.PLAIN_STEP, STEPS_PER_DIAGONAL);
              meter.count(WorkUnit.ENCODING, 1);
              return evaluator.encode(diagonal(cube, tiling, index), level);
            });
  }

  /** Multiplies by each vector of a request in turn. */
  Reply multiply(List<BfvCiphertext> questions, BfvEvaluator evaluator) {
    List<BfvCiphertext> products = new ArrayList<>();
    for (int start = 0; start < questions.size(); start += tiling.pieces()) {
      List<BfvCiphertext> vector = questions.subList(start, start + tiling.pieces());
      List<List<BfvCiphertext>> turned =
          ParallelTasks.map(vector.size(), piece -> babySteps(vector.get(piece), evaluator));
      products.addAll(ParallelTasks.map(answers, answer -> product(answer, turned, evaluator)));
    }
    return new Reply(groups, digits, products);
  }

  private List<BfvCiphertext> babySteps(BfvCiphertext piece, BfvEvaluator evaluator) {
    List<BfvCiphertext> turned = new ArrayList<>(List.of(piece));
    while (turned.size() < tiling.babySteps()) {
      turned.add(evaluator.rotate(turned.get(turned.size() - 1), tiling.stride()));
    }
    return ParallelTasks.map(turned.size(), step -> evaluator.toNtt(turned.get(step)));
  }

  /** Joins the giant steps by Horner's rule, so that one rotation key serves them all. */
  private BfvCiphertext product(
      int answer, List<List<BfvCiphertext>> turned, BfvEvaluator evaluator) {
    List<BfvCiphertext> steps =
        ParallelTasks.map(
            tiling.giantSteps(), giant -> giantStep(answer, giant, turned, evaluator));
    BfvCiphertext sum = steps.get(steps.size() - 1);
    for (int giant = steps.size() - 2; giant >= 0; giant--) {
      BfvCiphertext moved = evaluator.rotate(sum, tiling.babySteps() * tiling.stride());
      sum = evaluator.add(moved, steps.get(giant));
    }
    return evaluator.shrink(sum);
  }

  private BfvCiphertext giantStep(
      int answer, int giant, List<List<BfvCiphertext>> turned, BfvEvaluator evaluator) {
    List<BfvCiphertext> sums = new ArrayList<>();
    for (int piece = 0; piece < turned.size(); piece++) {
      int first = answer * tiling.terms() + piece * tiling.side() + giant * tiling.babySteps();
      sums.add(
          evaluator.dot(turned.get(piece), diagonals.subList(first, first + tiling.babySteps())));
    }
    return evaluator.toCoefficients(sums.stream().reduce(evaluator::add).orElseThrow());
  }

  /** Returns a diagonal of each tile, turned back by the giant steps that it has yet to take. */
  private static long[] diagonal(DataCube cube, Tiling tiling, int index) {
    int answer = index / tiling.terms();
    int piece = index % tiling.terms() / tiling.side();
    int diagonal = index % tiling.side();
    int giant = diagonal - diagonal % tiling.babySteps();
    long[] slots = new long[tiling.slots()];
    for (int ring = 0, rings = tiling.rings(); ring < rings; ring++) {
      int firstLine = tiling.line(answer, ring, 0);
      int firstEntry = tiling.entry(piece, ring, 0);
      for (int place = 0; place < tiling.side() && firstLine + place < cube.lines(); place++) {
        slots[tiling.slot(ring, place + giant)] =
            cube.element(firstLine + place, firstEntry + (place + diagonal) % tiling.side());
      }
    }
    return slots;
  }
}
