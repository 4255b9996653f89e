package io.blindsum.loader.internal.table;

import static java.util.stream.Collectors.joining;

import io.blindsum.core.BlindsumException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** A primary key, of which the first {@code partitionSize} columns choose the partition. */
public record LoadKey(List<String> columns, int partitionSize) {
  /** The column that a load generates when it is given no key. */
  public static final String ROW_ID = "row_id";

  static final LoadKey GENERATED = new LoadKey(List.of(ROW_ID), 1);

  public LoadKey {
    columns = List.copyOf(columns);
    if (columns.contains("") || columns.stream().distinct().count() < columns.size()) {
      throw new BlindsumException("A key names each of its columns once, as in a,b or (a,b),c");
    }
  }

  /** Reads {@code a,b} or {@code (a,b),c}, which mean what they do in CQL. */
  public static LoadKey parse(String text) {
    String list = text.strip();
    int close = list.startsWith("(") ? list.indexOf(')') : -1;
    if (close < 0) {
      return new LoadKey(split(list), 1);
    }
    String partition = list.substring(1, close);
    return new LoadKey(split(partition + list.substring(close + 1)), split(partition).size());
  }

  private static List<String> split(String list) {
    return Arrays.stream(list.split(",", -1)).map(String::strip).toList();
  }

  LoadKey renamed(UnaryOperator<String> names) {
    return new LoadKey(columns.stream().map(names).toList(), partitionSize);
  }

  /** The key as it stands after PRIMARY KEY. */
  String toCql() {
    String partition = list(columns.subList(0, partitionSize));
    String clustering = list(columns.subList(partitionSize, columns.size()));
    return "("
        + (partitionSize > 1 ? "(" + partition + ")" : partition)
        + (clustering.isEmpty() ? "" : ", " + clustering)
        + ")";
  }

  private static String list(List<String> names) {
    return names.stream().map(ColumnNames::toCql).collect(joining(", "));
  }
}
