package io.blindsum.internal.plan;

/** A refusal that rests on the schema, and so is worth one more try with a newer schema. */
public class SchemaMismatch extends Refusal {
  private static final long serialVersionUID = 1L;

  public SchemaMismatch(String message) {
    super(message);
  }
}
