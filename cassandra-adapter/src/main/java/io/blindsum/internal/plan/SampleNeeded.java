package io.blindsum.internal.plan;

/** A refusal that rests on a table's cells, and so is worth one more try after a sample of them. */
public final class SampleNeeded extends Refusal {
  private static final long serialVersionUID = 1L;

  private final transient ExpectedTable table;

  SampleNeeded(ExpectedTable table, String message) {
    super(message);
    this.table = table;
  }

  public ExpectedTable table() {
    return table;
  }
}
