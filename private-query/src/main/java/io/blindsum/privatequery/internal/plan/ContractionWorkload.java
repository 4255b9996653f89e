package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.table.TableInfo;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts what {@link DataCube} and {@link Matrix} do for a plan. Immutable.
 *
 * @param cells the most cells that the cube has for one measure
 * @param answers the most answers to one vector
 */
record ContractionWorkload(
    QueryPlan plan, TableInfo table, QueryShape shape, Tiling tiling, long cells, int answers) {
  /** A {@code BigInteger} of up to 64 bits, with its array. */
  private static final long SUM_BYTES = 64;

  QueryWorkload workload(int threads, boolean prepared) {
    List<WorkPhase> phases = new ArrayList<>(prepared ? List.of() : preparation());
    double products = (double) vectors() * answers;
    double turned = (double) plan.questionCount() * tiling.babySteps();
    phases.add(
        new WorkPhase(tiling.pieces())
            .add(WorkUnit.ROTATION, turned - plan.questionCount())
            .add(WorkUnit.TRANSFORM, turned));
    phases.add(
        new WorkPhase((long) answers * tiling.giantSteps())
            .add(WorkUnit.PRODUCT, products * tiling.terms())
            .add(WorkUnit.PRODUCT_SUM, products * tiling.giantSteps() * tiling.pieces())
            .add(WorkUnit.ADDITION, products * (tiling.giantSteps() * tiling.pieces() - 1))
            .add(WorkUnit.TRANSFORM, products * tiling.giantSteps()));
    phases.add(
        new WorkPhase(answers)
            .add(WorkUnit.ROTATION, products * (tiling.giantSteps() - 1))
            .add(WorkUnit.SHRINKING, products));
    long ciphertexts =
        2L * tiling.pieces() * tiling.babySteps()
            + (long) Math.min(threads, answers) * tiling.giantSteps()
            + (long) Math.min(threads, answers * tiling.giantSteps()) * (tiling.pieces() + 1);
    long bytes =
        ciphertexts * QueryWorkload.ciphertextBytes(plan) + (prepared ? 0 : preparationBytes());
    return new QueryWorkload(plan, threads, phases, bytes, (long) vectors() * answers);
  }

  private List<WorkPhase> preparation() {
    double rows = table.rows();
    return List.of(
        new WorkPhase(1).add(WorkUnit.PLAIN_STEP, rows * RowCosts.ofGrouping(shape)),
        new WorkPhase(table.rows())
            .add(WorkUnit.PLAIN_STEP, rows * RowCosts.ofLookups(table, shape)),
        new WorkPhase(shape.measures().size())
            .add(
                WorkUnit.PLAIN_STEP,
                rows
                    * (RowCosts.ofMeasures(shape) + RowCosts.CELL_STEPS * shape.measures().size())),
        new WorkPhase(plaintexts())
            .add(WorkUnit.ENCODING, (double) plaintexts())
            .add(WorkUnit.PLAIN_STEP, (double) plaintexts() * Matrix.STEPS_PER_DIAGONAL));
  }

  /** The cube is still held while the matrix is made from it. */
  private long preparationBytes() {
    long measureBytes = cells * Integer.BYTES + Math.min(cells, table.rows()) * SUM_BYTES;
    return RowCosts.groupingBytes(table, shape)
        + shape.measures().size() * measureBytes
        + plaintexts() * QueryWorkload.ciphertextBytes(plan) / 2;
  }

  private int vectors() {
    return plan.questionCount() / tiling.pieces();
  }

  private long plaintexts() {
    return (long) answers * tiling.terms();
  }
}
