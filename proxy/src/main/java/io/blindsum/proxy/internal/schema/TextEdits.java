package io.blindsum.proxy.internal.schema;

import io.blindsum.internal.cql.Span;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** Replacements of stretches of a text that do not overlap, made in any order. */
final class TextEdits {
  private final String text;
  private final Map<Span, String> edits =
      new TreeMap<>(Comparator.comparingInt(Span::start).thenComparingInt(Span::end));

  TextEdits(String text) {
    this.text = text;
  }

  void replace(Span span, String replacement) {
    edits.put(span, replacement);
  }

  void insert(int position, String addition) {
    replace(new Span(position, position), addition);
  }

  String apply() {
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Span, String> edit : edits.entrySet()) {
      edited.append(text, copied, edit.getKey().start()).append(edit.getValue());
      copied = edit.getKey().end();
    }
    return edited.append(text, copied, text.length()).toString();
  }
}
