package io.blindsum.internal.plan;

import java.util.List;

/**
 * Text that is safe to send, and the source of each of its bind markers' values.
 *
 * @param sealed the columns of all the cells that its values need
 */
public record Template(String text, List<Parameter> parameters, List<ProtectedColumn> sealed) {
  public Template(String text, List<Parameter> parameters) {
    this(text, parameters, parameters.stream().flatMap(each -> each.columns().stream()).toList());
  }
}
