package io.blindsum.cli.internal.commands;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows in aligned columns. The first rows settle the widths, so memory does not grow with
 * the result. No value is ever cut short. Not thread-safe.
 */
public final class TextTable {
  private static final int MEASURED_ROWS = 200;
  private static final int MEASURED_CHARACTERS = 1 << 20;
  private static final int MOST_PADDING = 200;

  private final PrintWriter out;
  private final List<Boolean> alignedRight;
  private final int[] widths;
  private final List<List<String>> held = new ArrayList<>();
  private long rows;
  private long characters;

  /** Starts a table with a name and an alignment for each column. */
  public TextTable(PrintWriter out, List<String> names, List<Boolean> alignedRight) {
    this.out = out;
    this.alignedRight = alignedRight;
    this.widths = new int[names.size()];
    hold(names.stream().map(TextTable::printable).toList());
  }

  /** Adds a row, which may be printed later. */
  public void add(List<@Nullable String> values) {
    List<String> row = values.stream().map(TextTable::printable).toList();
    characters += row.stream().mapToLong(String::length).sum();
    if (++rows <= MEASURED_ROWS && characters <= MEASURED_CHARACTERS) {
      hold(row);
    } else {
      release();
      print(row);
    }
  }

  /** Prints the rows still held, and the count. */
  public void finish() {
    release();
    out.println("(" + rows + (rows == 1 ? " row)" : " rows)"));
  }

  private void hold(List<String> row) {
    held.add(row);
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Math.max(widths[column], Math.min(width(row.get(column)), MOST_PADDING));
    }
  }

  private void release() {
    if (held.isEmpty()) {
      return;
    }
    print(held.get(0));
    StringJoiner rule = new StringJoiner("-+-");
    for (int width : widths) {
      rule.add("-".repeat(width));
    }
    out.println(rule);
    held.subList(1, held.size()).forEach(this::print);
    held.clear();
  }

  private void print(List<String> row) {
    StringJoiner line = new StringJoiner(" | ");
    for (int column = 0; column < widths.length; column++) {
      String value = row.get(column);
      String padding = " ".repeat(Math.max(0, widths[column] - width(value)));
      if (alignedRight.get(column)) {
        line.add(padding + value);
      } else {
        line.add(column == widths.length - 1 ? value : value + padding);
      }
    }
    out.println(line);
  }

  private static int width(String value) {
    return value.length() > 2 * MOST_PADDING
        ? value.length()
        : new AttributedString(value).columnLength();
  }

  /** Stored text must not break the table or drive the terminal. */
  private static String printable(@Nullable String value) {
    if (value == null) {
      return "null";
    }
    StringBuilder text = new StringBuilder(value.length());
    for (int index = 0; index < value.length(); index++) {
      char next = value.charAt(index);
      switch (next) {
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        case '\t' -> text.append("\\t");
        default -> {
          if (Character.isISOControl(next)) {
            text.append("\\x%02x".formatted((int) next));
          } else {
            text.append(next);
          }
        }
      }
    }
    return text.toString();
  }
}
