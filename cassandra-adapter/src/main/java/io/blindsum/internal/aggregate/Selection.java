package io.blindsum.internal.aggregate;

import io.blindsum.internal.plan.Template;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The selectors of a statement being built. Each {@code add} returns its place in the result. */
final class Selection {
  private final Query query;
  private final Map<Template, Integer> places = new HashMap<>();
  private int size;

  Selection(Query query) {
    this.query = query;
  }

  Query query() {
    return query;
  }

  /** Adds a part of the group's key, which keeps a place of its own. */
  void addKey(Template key) {
    next().add(key);
  }

  int add(String selector) {
    return add("", new Template(selector, List.of()), "");
  }

  /** Adds a selector unless it is there already. */
  int add(String before, Template inner, String after) {
    return places.computeIfAbsent(
        new Template(before + inner.text() + after, inner.parameters()),
        selector -> {
          next().add(selector);
          return size - 1;
        });
  }

  /** Adds a selector with a value in it. */
  int add(String before, ByteBuffer value, String after) {
    next().add(before).value(value).add(after);
    return size - 1;
  }

  private Query next() {
    return query.add(size++ == 0 ? "" : ", ");
  }
}
