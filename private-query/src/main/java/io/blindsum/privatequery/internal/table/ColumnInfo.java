package io.blindsum.privatequery.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.internal.Primitives;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is published about a column. Immutable.
 *
 * @param least the least code, or 0 if there is none
 * @param nullable whether it holds a null or nothing at all
 * @param distinct the number of different values
 * @param codes the dictionary: every code in ascending order, or none if there are too many
 * @param words the texts that those codes stand for, in a text column
 */
public record ColumnInfo(
    String name,
    ColumnKind kind,
    int scale,
    long least,
    long greatest,
    boolean nullable,
    int distinct,
    List<Long> codes,
    List<String> words) {
  static final int MOST_ENTRIES = 1 << 16;
  static final int MOST_SCALE = 38;

  public boolean hasDictionary() {
    return codes.size() == distinct;
  }

  /** The number of different values, counting null, which comes last. */
  public int entries() {
    return distinct + (nullable ? 1 : 0);
  }

  /** Returns the code of a dictionary entry, or null for the entry of null. */
  public @Nullable Long codeOfEntry(int entry) {
    return entry < distinct ? codes.get(entry) : null;
  }

  /** Returns a text's code. That of a text which is not in the dictionary is negative. */
  public long codeOf(String text) {
    return hasDictionary() ? Collections.binarySearch(words, text) : hash(text);
  }

  /** Returns the value that a code stands for. A text column must have a dictionary. */
  public Comparable<?> valueOf(long code) {
    return switch (kind) {
      case NUMBER -> BigDecimal.valueOf(code, scale);
      case DATE -> LocalDate.ofEpochDay(code);
      case TEXT -> words.get((int) code);
      case BOOLEAN -> code != 0;
    };
  }

  static long hash(String text) {
    return ByteBuffer.wrap(Primitives.sha256().digest(text.getBytes(UTF_8))).getLong();
  }

  void write(MessageEncoder out) {
    out.text(name).choice(kind).integer(scale).number(least).number(greatest);
    out.flag(nullable).integer(distinct).list(codes, out::number).list(words, out::text);
  }

  static ColumnInfo read(MessageDecoder in) {
    return new ColumnInfo(
        in.text(TableInfo.MOST_NAME_BYTES),
        in.choice(ColumnKind.class),
        in.integer(MOST_SCALE),
        in.number(),
        in.number(),
        in.flag(),
        in.integer(TableInfo.MOST_ROWS),
        in.list(MOST_ENTRIES, in::number),
        in.list(MOST_ENTRIES, () -> in.text(ProviderCall.MOST_BYTES)));
  }
}
