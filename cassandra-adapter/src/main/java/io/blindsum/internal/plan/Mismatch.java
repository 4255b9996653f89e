package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a client and a table disagree.
 *
 * @param message names the table, the column, both sides and a way out
 * @param onlyColumn set if only the statements that use this column would go wrong. That is so for
 *     a column which the client does not know, so adding one stops no running client
 * @param onlyKeyReaders set if only work that tells rows apart by the keys that it reads would go
 *     wrong
 */
public record Mismatch(String message, @Nullable CqlIdentifier onlyColumn, boolean onlyKeyReaders) {
  /** A mismatch that stops what uses one column, or all work if that is null. */
  public Mismatch(String message, @Nullable CqlIdentifier onlyColumn) {
    this(message, onlyColumn, false);
  }

  /** A mismatch that stops every read and write of the table. */
  public Mismatch(String message) {
    this(message, null);
  }

  /** The message of the first mismatch that stops work which uses these columns. */
  public static Optional<String> firstThatStops(
      List<Mismatch> mismatches, Predicate<CqlIdentifier> used) {
    return mismatches.stream().filter(each -> each.stops(used)).map(Mismatch::message).findFirst();
  }

  /** Whether work that uses these columns must be refused. */
  public boolean stops(Predicate<CqlIdentifier> used) {
    return !onlyKeyReaders && (onlyColumn == null || used.test(onlyColumn));
  }
}
