package io.blindsum.loader.internal.write;

import io.blindsum.core.BlindsumException;
import io.blindsum.loader.internal.table.LoadColumn;
import io.blindsum.loader.internal.table.RepeatFinder;
import io.blindsum.loader.internal.table.RepeatFinder.Repeat;
import io.blindsum.loader.internal.table.TablePlan;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of a load whose key an earlier row has. They are found before any is written. */
public final class RepeatedKeys {
  private static final int TOLD = 5;
  private static final int MOST_REMEMBERED = 100_000;

  private final TablePlan plan;
  private final boolean laterWins;
  private final Consumer<String> notes;
  private final Set<Long> replacing = new HashSet<>();
  private long count;

  private RepeatedKeys(TablePlan plan, boolean laterWins, Consumer<String> notes) {
    this.plan = plan;
    this.laterWins = laterWins;
    this.notes = notes;
  }

  /**
   * Reads the keys, and the whole rows too if any key comes twice.
   *
   * @throws BlindsumException if rows with one key differ, unless the later is to win
   */
  public static RepeatedKeys find(
      TablePlan plan, boolean laterWins, long memoryBytes, Consumer<String> notes) {
    RepeatedKeys found = new RepeatedKeys(plan, laterWins, notes);
    if (plan.generatesKey()) {
      return found;
    }
    if (RepeatFinder.anyPass(
        plan.rows(),
        memoryBytes,
        finder -> found.firstWhere(row -> finder.add(row.keyHash)) != null)) {
      RepeatFinder.run(2 * plan.rows(), memoryBytes, found::compareRows);
    }
    if (plan.hasStaticColumns() && !laterWins) {
      RepeatFinder.run(2 * plan.rows(), memoryBytes, found::compareStatics);
    }
    return found;
  }

  public long count() {
    return count;
  }

  /** Whether a row's nulls may have to erase what an earlier row wrote. */
  public boolean mayReplace(EncodedRow row) {
    return !replacing.isEmpty()
        && (replacing.size() == MOST_REMEMBERED || replacing.contains(row.keyHash));
  }

  /** Names the first row whose key passes a test. */
  private @Nullable String firstWhere(Predicate<EncodedRow> test) {
    try (RowPass pass = new RowPass(plan, plan.key().columns().size())) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        if (item.row() != null && test.test(item.row())) {
          return item.place();
        }
      }
    }
    return null;
  }

  private void compareRows(RepeatFinder finder) {
    forEachRow(
        (item, row) -> {
          Repeat repeat = finder.add(row.keyHash, hash(row, column -> true));
          if (repeat == Repeat.OTHER_VALUE && !laterWins) {
            throw new BlindsumException(
                "%s has the key of %s, but other values, so one row would be lost. Pass --later-wins to keep the later, or a --key that tells them apart"
                    .formatted(item.place(), firstWhere(other -> other.keyHash == row.keyHash)));
          } else if (repeat == Repeat.OTHER_VALUE && replacing.size() < MOST_REMEMBERED) {
            replacing.add(row.keyHash);
          }
          if (repeat != Repeat.NONE && ++count <= TOLD) {
            notes.accept(
                item.place() + " repeats the key of an earlier row, and replaces that row.");
          }
        });
  }

  private void compareStatics(RepeatFinder finder) {
    forEachRow(
        (item, row) -> {
          if (finder.add(row.partitionHash, hash(row, plan::isStatic)) == Repeat.OTHER_VALUE) {
            throw new BlindsumException(
                "%s has the partition of %s, but other values for its static columns. Pass --later-wins to keep the later"
                    .formatted(
                        item.place(),
                        firstWhere(other -> other.partitionHash == row.partitionHash)));
          }
        });
  }

  private void forEachRow(BiConsumer<RowPass.Item, EncodedRow> action) {
    try (RowPass pass = new RowPass(plan, plan.columns().size())) {
      for (RowPass.Item item; (item = pass.next()) != null; ) {
        if (item.row() != null) {
          action.accept(item, item.row());
        }
      }
    }
  }

  private long hash(EncodedRow row, Predicate<LoadColumn> counted) {
    long hash = 0;
    for (int i = plan.key().columns().size(); i < row.values.length; i++) {
      if (counted.test(plan.columns().get(i))) {
        hash = RepeatFinder.hash(hash, row.values[i]);
      }
    }
    return hash;
  }
}
