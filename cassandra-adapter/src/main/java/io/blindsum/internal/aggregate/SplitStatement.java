package io.blindsum.internal.aggregate;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the text of a statement together with its values. Not thread-safe. */
final class SplitStatement {
  private final Map<Parameter, @Nullable ByteBuffer> bound;
  private final StringBuilder text = new StringBuilder();
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private boolean hasWhere;

  /** Starts a statement whose templates take their values from {@code bound}. */
  SplitStatement(Map<Parameter, @Nullable ByteBuffer> bound) {
    this.bound = bound;
  }

  SplitStatement add(String piece) {
    text.append(piece);
    return this;
  }

  @SuppressWarnings("ReferenceEquality") // Unset is one particular buffer.
  SplitStatement add(Template piece) {
    parameters.addAll(piece.parameters());
    for (Parameter parameter : piece.parameters()) {
      ByteBuffer value = bound.get(parameter);
      // The driver would send it as an empty value, which is another query.
      if (value == ProtocolConstants.UNSET_VALUE) {
        throw new Refusal("Invalid unset value for a bind marker of a SELECT");
      }
      values.add(value);
    }
    return add(piece.text());
  }

  /** Adds a marker for a number, or for bytes of whatever type the server expects there. */
  SplitStatement value(Object value) {
    values.add(value);
    return add("?");
  }

  /** Starts the next relation of the WHERE clause. */
  SplitStatement and() {
    add(hasWhere ? " AND " : " WHERE ");
    hasWhere = true;
    return this;
  }

  String text() {
    return text.toString();
  }

  List<@Nullable Object> values() {
    return values;
  }

  /** The statement as a template, if no {@link #value} was added. */
  Template template() {
    return new Template(text(), List.copyOf(parameters));
  }
}
