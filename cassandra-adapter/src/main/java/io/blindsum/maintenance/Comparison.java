package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.rows.CellTimes;
import io.blindsum.internal.rows.ColumnGroup;
import io.blindsum.internal.rows.JobAbortedException;
import io.blindsum.internal.rows.RowMover;
import io.blindsum.internal.rows.RowQueries;
import io.blindsum.internal.rows.StoredRow;
import io.blindsum.internal.rows.StoredValue;
import io.blindsum.internal.rows.TablePair;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the two tables of a migration in both directions: keys, values and expiry.
 *
 * <p>A write reaches the tables at slightly different moments. So a row that differs is only a
 * suspect, and is read again until it agrees or the time to settle has passed.
 */
final class Comparison {
  /** A write that is still on its way would add its elements to a mended list a second time. */
  private static final Duration CALM_BEFORE_MENDING = Duration.ofSeconds(2);

  private static final int MOST_SUSPECTS = 1000;
  private static final Duration RECHECK_PAUSE = Duration.ofMillis(100);

  private final Maintenance job;
  private final TablePair tables;
  private final Duration settle;
  private final @Nullable RowMover mender;
  private final RowFailures problems;
  private final LongAdder rows = new LongAdder();
  private final Set<Suspect> suspects = new HashSet<>();
  private final Map<Suspect, Sighting> sightings = new HashMap<>();

  private record Suspect(ColumnGroup source, List<ByteBuffer> sourceKey) {}

  /** What an old row has held since a certain moment. */
  private record Sighting(Map<CqlIdentifier, StoredValue> fields, long sinceNanos) {}

  Comparison(Maintenance job, TablePair tables, Duration settle, boolean mendLists) {
    this.job = job;
    this.tables = tables;
    this.settle = settle;
    this.mender = mendLists ? new RowMover(tables, false) : null;
    this.problems = new RowFailures(job.listener);
  }

  MigrationReport run() {
    new TableScan(tables.sourceGroups, job.limits, this::visitSource)
        .run("Comparing " + tables.source.name, ScanCheckpoint.none(), job.listener);
    new TableScan(tables.targetGroups, job.limits, this::visitTarget)
        .run("Comparing " + tables.target.name, ScanCheckpoint.none(), job.listener);
    settleSuspects();
    return new MigrationReport(rows.sum(), problems.count());
  }

  private boolean visitSource(ColumnGroup group, StoredRow entry) {
    if (!group.isStatic()) {
      rows.increment();
    }
    return problems.attempt(
        () -> tables.describe(entry.key()),
        () -> {
          if (difference(group, Optional.of(entry), tables.readTarget(group, entry.key()))
              != null) {
            suspect(new Suspect(group, entry.key()));
          }
        });
  }

  /** Looks only for rows that the old table lacks, since the other scan has covered the rest. */
  private boolean visitTarget(ColumnGroup group, StoredRow entry) {
    return problems.attempt(
        () -> tables.target.describe(entry.key()),
        () -> {
          List<ByteBuffer> key = tables.source.keyFrom(tables.target, entry.key());
          if (!tables.target.keyFrom(tables.source, key).equals(entry.key())) {
            throw new BlindsumException("its key is not of the policy's key-version");
          } else if (tables.sourceOf(group).read(key).isEmpty()) {
            suspect(new Suspect(tables.sourceOf(group), key));
          }
        });
  }

  private synchronized void suspect(Suspect suspect) {
    suspects.add(suspect);
    if (suspects.size() >= MOST_SUSPECTS) {
      settleSuspects();
    }
    if (problems.count() >= MOST_SUSPECTS) {
      throw new JobAbortedException("The tables differ in " + problems.count() + " rows or more");
    }
  }

  private synchronized void settleSuspects() {
    long deadline = System.nanoTime() + settle.toNanos();
    while (!suspects.isEmpty()) {
      boolean last = System.nanoTime() - deadline >= 0;
      suspects.removeIf(suspect -> isSettled(suspect, last));
      if (!suspects.isEmpty()) {
        RowQueries.pause(RECHECK_PAUSE);
      }
    }
    sightings.clear();
  }

  private boolean isSettled(Suspect suspect, boolean last) {
    ColumnGroup group = suspect.source();
    Optional<StoredRow> stored = tables.readTarget(group, suspect.sourceKey());
    Optional<StoredRow> old = group.read(suspect.sourceKey());
    // A plain list that changes during a copy can end up out of order, whatever its timestamps.
    if (mender != null
        && old.isPresent()
        && stored.isPresent()
        && isCalm(suspect, old.get())
        && mender.mendLists(group, old.get().fields(), stored.get())) {
      stored = tables.readTarget(group, suspect.sourceKey());
      old = group.read(suspect.sourceKey());
    }
    String difference = difference(group, old, stored);
    if (difference != null && last) {
      problems.add(tables.describe(suspect.sourceKey()), difference);
    }
    return difference == null || last;
  }

  private boolean isCalm(Suspect suspect, StoredRow old) {
    Sighting last = sightings.get(suspect);
    if (last == null || !last.fields().equals(old.fields())) {
      sightings.put(suspect, new Sighting(old.fields(), System.nanoTime()));
      return false;
    }
    return System.nanoTime() - last.sinceNanos() >= CALM_BEFORE_MENDING.toNanos();
  }

  /** Says how two rows differ, without their values, or returns null if they agree. */
  private @Nullable String difference(
      ColumnGroup group, Optional<StoredRow> old, Optional<StoredRow> stored) {
    if (old.isEmpty() && stored.isEmpty()) {
      return null;
    } else if (old.isEmpty() || stored.isEmpty()) {
      return "the row is only in " + (old.isEmpty() ? tables.target : tables.source).name;
    } else if (old.get().fields().isEmpty() && stored.get().fields().isEmpty()) {
      long expiry = tables.targetOf(group).expiryOf(stored.get()).find();
      return CellTimes.isClose(group.expiryOf(old.get()).find(), expiry)
          ? null
          : "the row's TTL differs";
    }
    List<String> differences = new ArrayList<>();
    for (CqlIdentifier name : group.columns()) {
      StoredValue left = old.get().fields().get(name);
      StoredValue right = stored.get().fields().get(name);
      if (left == null && right == null) {
        continue;
      }
      try {
        if (left == null
            || right == null
            || !sameValue(
                name,
                tables.sourceValue(name, left.value(), old.get().key()),
                tables.target.open(name, right.value(), stored.get().key()))) {
          differences.add(CqlNames.cql(name) + " differs");
        } else if (!sameExpiry(left.stamps(), right.stamps())) {
          differences.add("the TTL of " + CqlNames.cql(name) + " differs");
        }
      } catch (BlindsumException e) {
        differences.add(String.valueOf(e.getMessage()));
      }
    }
    return differences.isEmpty() ? null : String.join("; ", differences);
  }

  private boolean sameValue(CqlIdentifier name, ByteBuffer left, ByteBuffer right) {
    ProtectedColumn column = tables.target.encrypted.get(name);
    if (left.equals(right) || column == null) {
      return left.equals(right);
    }
    // An equality cell holds one form for all equal values, such as a varint with padding.
    ProtectedColumn before = tables.source.encrypted.get(name);
    boolean equality = column.policy().equality() || (before != null && before.policy().equality());
    return equality
        ? Values.forEquality(column.type(), left).equals(Values.forEquality(column.type(), right))
        : Objects.equals(
            Values.canonical(column.type(), left), Values.canonical(column.type(), right));
  }

  private static boolean sameExpiry(List<CellTimes> old, List<CellTimes> stored) {
    // An encrypted collection has one stamp for all its elements.
    return IntStream.range(0, old.size())
        .allMatch(
            i ->
                CellTimes.isClose(
                    old.get(i).expiry(), stored.get(Math.min(i, stored.size() - 1)).expiry()));
  }
}
