package io.blindsum.loader.internal.read;

import io.blindsum.loader.internal.value.Numeral;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a file's rows of totals in one pass. Used once.
 *
 * <p>Two things make a row one: it {@linkplain RowAppearance stands out}, and its numbers are the
 * sums of a run of rows next to it. Runs start and end at rows that stand out, and at the ends of
 * the file. Small numbers add up by chance, so rows that look alike are judged together.
 */
final class TotalsSearch {
  /** A run may span this many rows that stand out, or else must reach an end of the file. */
  private static final int WINDOW = 32;

  /** Unlabelled rows of which so many more fail than add up are data, and are not remembered. */
  private static final int HOPELESS = 10_000;

  /** The lines that hold totals, and those that may hold totals or data. Both are sorted. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and there may be millions.
  record FoundTotals(long[] totals, long[] doubts) {}

  /** A row, with the running sums just after it. */
  private record Mark(long line, RowAppearance look, Amounts amounts, Amounts sums) {}

  /** The rows that have one look. */
  private static final class AppearanceGroup {
    final LongStream.Builder matched = LongStream.builder();
    final LongStream.Builder unmatched = LongStream.builder();
    long surplusOfMatches;
    boolean sumsSeveralRows;
    boolean sumsEveryColumn;
  }

  private final List<FieldKind> kinds;
  private final Numeral number = new Numeral();
  private final Amounts zero;

  /** The sums of the rows so far, less those that are known or seem to be totals. */
  private final Amounts sums;

  /** The sums of all rows so far that no label calls totals. */
  private final Amounts allSums;

  private final Map<RowAppearance, AppearanceGroup> groups = new HashMap<>();
  private final List<Mark> marks = new ArrayList<>();

  /** The marks that sum no rows above them, and may yet sum those below. */
  private final List<Mark> headings = new ArrayList<>();

  private Amounts row;
  private @Nullable Mark first;
  private @Nullable Mark last;

  TotalsSearch(List<FieldKind> kinds) {
    this.kinds = kinds;
    zero = new Amounts(kinds.size());
    sums = zero.copy();
    allSums = zero.copy();
    row = zero.copy();
  }

  void add(Fields record) {
    boolean hasNumbers = row.read(record, number) > 0;
    RowAppearance look = RowAppearance.of(record, kinds);
    if (!hasNumbers && !(look.isCalledTotal() && record.filled() == 1 && record.size() > 1)) {
      return;
    }
    if (look.standsOut()) {
      addMark(record.line(), look);
    } else {
      sums.add(row, 1);
    }
    if (!look.isCalledTotal()) {
      allSums.add(row, 1);
      Amounts spare = last == null || allSums.rows() <= 2 ? zero.copy() : last.amounts();
      last = new Mark(record.line(), look, row, zero);
      first = first == null ? last : first;
      row = spare;
    }
  }

  private void addMark(long line, RowAppearance look) {
    closeHeadings();
    boolean matched = isSum(look, row, zero, sums) || (look.isCalledTotal() && row.nonZero(0) == 0);
    for (int i = marks.size() - 1; i >= 0 && !matched; i--) {
      matched = isSum(look, row, marks.get(i).sums(), sums);
    }
    if (!isLeftOutOfSums(look, matched)) {
      sums.add(row, 1);
    }
    Mark mark = new Mark(line, look, row.copy(), sums.copy());
    marks.add(mark);
    if (marks.size() > WINDOW) {
      marks.remove(0);
    }
    if (matched) {
      count(mark, true);
    } else {
      headings.add(mark);
      if (headings.size() > WINDOW) {
        count(headings.remove(1), false); // The first may be a total of the whole file.
      }
    }
  }

  /** Finds the headings whose runs end here, the innermost first. */
  private void closeHeadings() {
    for (int i = headings.size() - 1; i >= 0; i--) {
      Mark heading = headings.get(i);
      if (isSum(heading.look(), heading.amounts(), heading.sums(), sums)) {
        count(headings.remove(i), true);
        if (!heading.look().isCalledTotal() && isLeftOutOfSums(heading.look(), true)) {
          sums.add(heading.amounts(), -1);
          marks.stream()
              .filter(mark -> mark.line() >= heading.line())
              .forEach(mark -> mark.sums().add(heading.amounts(), -1));
        }
      }
    }
  }

  /** A row with no label that equals its neighbour is no total, unless others like it are. */
  private boolean isLeftOutOfSums(RowAppearance look, boolean matched) {
    return look.isCalledTotal()
        || (matched && (look.label() != TotalLabel.NONE || group(look).sumsSeveralRows));
  }

  /** Beside sums, a row of totals may have means, counts or a year. */
  private boolean isSum(RowAppearance look, Amounts amounts, Amounts from, Amounts to) {
    long rows = to.rows() - from.rows();
    int start = amounts.firstTelling();
    int columns = rows > 0 ? amounts.summing(start, from, to) : 0;
    boolean sum = columns > 0 && (look.isCalledTotal() || 2 * columns >= amounts.nonZero(start));
    if (sum && rows > 1) {
      group(look).sumsSeveralRows = true;
      group(look).sumsEveryColumn |= columns == amounts.nonZero(start);
    }
    return sum;
  }

  private void count(Mark mark, boolean matched) {
    AppearanceGroup group = group(mark.look());
    group.surplusOfMatches += matched ? 1 : -1;
    if (matched) {
      group.matched.add(mark.line());
    } else if (mark.look().label() != TotalLabel.NONE || group.surplusOfMatches > -HOPELESS) {
      group.unmatched.add(mark.line());
    }
  }

  private AppearanceGroup group(RowAppearance look) {
    return groups.computeIfAbsent(look, key -> new AppearanceGroup());
  }

  FoundTotals finish() {
    closeHeadings();
    headings.forEach(heading -> count(heading, false));
    LongStream.Builder totals = LongStream.builder();
    LongStream.Builder doubts = LongStream.builder();
    groups.forEach((look, group) -> judge(look, group, totals, doubts));
    Stream.of(first, last)
        .filter(end -> end != null && sumsAllOthers(end))
        .forEach(end -> doubts.add(end.line()));
    long[] sure = totals.build().sorted().toArray();
    return new FoundTotals(
        sure,
        doubts
            .build()
            .filter(line -> Arrays.binarySearch(sure, line) < 0)
            .sorted()
            .distinct()
            .toArray());
  }

  private static void judge(
      RowAppearance look, AppearanceGroup group, LongConsumer totals, LongConsumer doubts) {
    LongStream matched = group.matched.build();
    long[] unmatched = group.unmatched.build().toArray();
    boolean labelled = look.label() != TotalLabel.NONE;
    if (look.isCalledTotal() || (labelled && look.labelStandsAlone())) {
      boolean sure =
          look.label() == TotalLabel.CERTAIN || (look.isCalledTotal() && look.labelStandsAlone());
      matched.forEach(totals);
      Arrays.stream(unmatched).forEach(sure ? totals : doubts);
    } else if (group.sumsSeveralRows && group.surplusOfMatches >= 0) {
      matched.forEach(labelled && unmatched.length == 0 && group.sumsEveryColumn ? totals : doubts);
      if (group.surplusOfMatches > 0) {
        Arrays.stream(unmatched).forEach(doubts);
      }
    }
  }

  /** A row with no label at all must add up in every column, and be more than 1 + 2 = 3. */
  private boolean sumsAllOthers(Mark end) {
    Amounts amounts = end.amounts();
    int start = end.look().standsOut() ? amounts.firstTelling() : 0;
    int columns = amounts.summing(start, amounts, allSums);
    long others = allSums.rows() - 1;
    if (end.look().standsOut()) {
      return columns > 0 && others > 1 && 2 * columns >= amounts.nonZero(start);
    }
    return columns > 0
        && others > 2
        && columns == amounts.nonZero(start)
        && kinds.stream().allMatch(FieldKind::isNumberOrBlank);
  }
}
