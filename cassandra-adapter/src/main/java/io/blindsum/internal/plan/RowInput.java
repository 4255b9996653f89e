package io.blindsum.internal.plan;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that the server selects from each row for the client to work on: a cell, or a plain
 * value if it has no column.
 *
 * @param key the inputs that give the key which the cell is bound to
 */
public record RowInput(Template text, @Nullable ProtectedColumn column, List<Integer> key) {
  /** The columns of those inputs that are cells. */
  public static List<ProtectedColumn> columnsOf(List<RowInput> inputs) {
    return inputs.stream().map(RowInput::column).filter(Objects::nonNull).toList();
  }
}
