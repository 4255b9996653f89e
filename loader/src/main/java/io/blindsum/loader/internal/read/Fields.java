package io.blindsum.loader.internal.read;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one record, as ranges of one array, so that reading a row allocates nothing. A
 * reader fills the same instance again for each record. Not thread-safe.
 */
public final class Fields {
  private final boolean json;
  private char[] chars = new char[256];
  private int[] bounds = new int[17];
  private boolean[] quoted = new boolean[16];
  private int size;
  private long line;
  private @Nullable String problem;
  private boolean strayQuote;

  Fields(boolean json) {
    this.json = json;
  }

  /** Whether the record is a JSON object, in which only strings count as quoted. */
  public boolean isJson() {
    return json;
  }

  /** The line on which the record starts, counted from 1. */
  public long line() {
    return line;
  }

  /** Why the record is not a row of the table, or null if it is one. */
  public @Nullable String problem() {
    return problem;
  }

  public int size() {
    return size;
  }

  /** The array that {@link #start} and {@link #end} point into. */
  public char[] chars() {
    return chars;
  }

  public int start(int field) {
    return bounds[field];
  }

  public int end(int field) {
    return bounds[field + 1];
  }

  /** Where the field starts once spaces are trimmed; {@link #end} if it is blank. */
  public int trimmedStart(int field) {
    int start = bounds[field];
    while (start < bounds[field + 1] && isSpace(chars[start])) {
      start++;
    }
    return start;
  }

  /** Where the field ends once spaces are trimmed; {@link #start} if it is blank. */
  public int trimmedEnd(int field) {
    int end = bounds[field + 1];
    while (end > bounds[field] && isSpace(chars[end - 1])) {
      end--;
    }
    return end;
  }

  public boolean isQuoted(int field) {
    return quoted[field];
  }

  public boolean isBlank(int field) {
    return trimmedStart(field) == end(field);
  }

  public String text(int field) {
    return new String(chars, start(field), end(field) - start(field));
  }

  public String trimmedText(int field) {
    int start = trimmedStart(field);
    return new String(chars, start, Math.max(0, trimmedEnd(field) - start));
  }

  public List<String> texts() {
    return IntStream.range(0, size).mapToObj(this::text).toList();
  }

  /** How many fields are not blank. */
  int filled() {
    return (int) IntStream.range(0, size).filter(field -> !isBlank(field)).count();
  }

  /** Whether this is an empty line, or one of separators and spaces alone. */
  boolean isBlankRow() {
    return isBlankFrom(0) && problem == null && (size != 1 || !quoted[0]);
  }

  boolean isBlankFrom(int first) {
    for (int field = first; field < size; field++) {
      if (!isBlank(field)) {
        return false;
      }
    }
    return true;
  }

  void begin(long line) {
    this.line = line;
    size = 0;
    problem = null;
    strayQuote = false;
  }

  void add(char[] source, int offset, int length, boolean isQuoted) {
    int start = bounds[size];
    if (start + length > chars.length) {
      chars = Arrays.copyOf(chars, start + length + Math.min(start + length, 1 << 20));
    }
    if (size == quoted.length) {
      quoted = Arrays.copyOf(quoted, 2 * size);
      bounds = Arrays.copyOf(bounds, 2 * size + 1);
    }
    System.arraycopy(source, offset, chars, start, length);
    quoted[size++] = isQuoted;
    bounds[size] = start + length;
  }

  void reject(String reason) {
    if (problem == null) {
      problem = reason;
    }
  }

  void rejectForStrayQuote(String reason) {
    strayQuote = true;
    reject(reason);
  }

  boolean hasStrayQuote() {
    return strayQuote;
  }

  Fields copy() {
    Fields copy = new Fields(json);
    copy.begin(line);
    copy.problem = problem;
    copy.strayQuote = strayQuote;
    for (int field = 0; field < size; field++) {
      copy.add(chars, start(field), end(field) - start(field), quoted[field]);
    }
    return copy;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0';
  }
}
