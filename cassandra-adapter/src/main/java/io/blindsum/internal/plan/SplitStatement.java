package io.blindsum.internal.plan;

import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the text of a statement together with its values. Not thread-safe. */
public final class SplitStatement {
  private final Map<Parameter, @Nullable ByteBuffer> bound;
  private final StringBuilder text = new StringBuilder();
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<@Nullable ByteBuffer> values = new ArrayList<>();
  private boolean hasWhere;

  /** Starts a statement whose templates take their values from {@code bound}. */
  public SplitStatement(Map<Parameter, @Nullable ByteBuffer> bound) {
    this.bound = bound;
  }

  public SplitStatement add(String piece) {
    text.append(piece);
    return this;
  }

  SplitStatement add(Template piece) {
    parameters.addAll(piece.parameters());
    for (Parameter parameter : piece.parameters()) {
      ByteBuffer value = bound.get(parameter);
      // The driver would send it as an empty value, which is another query.
      if (ByteRow.isUnset(value)) {
        throw new Refusal("Invalid unset value for a bind marker of a SELECT");
      }
      values.add(value);
    }
    return add(piece.text());
  }

  /** Adds a marker for bytes of the type that the server expects there. */
  SplitStatement value(ByteBuffer value) {
    values.add(value);
    return add("?");
  }

  /** Starts the next relation of the WHERE clause. */
  SplitStatement and() {
    add(hasWhere ? " AND " : " WHERE ");
    hasWhere = true;
    return this;
  }

  public String text() {
    return text.toString();
  }

  public List<@Nullable ByteBuffer> values() {
    return values;
  }

  /** The statement as a template, if no {@link #value} was added. */
  Template template() {
    return new Template(text(), List.copyOf(parameters));
  }
}
