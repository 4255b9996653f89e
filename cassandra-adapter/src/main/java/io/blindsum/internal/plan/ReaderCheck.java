package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.internal.cell.ReaderKeys;
import io.blindsum.core.keys.Keyring;
import java.util.function.Predicate;

/**
 * Holds the statements of a client with a reader keyring to the columns that it was given. Pure.
 */
final class ReaderCheck {
  private ReaderCheck() {}

  /**
   * Does nothing for any other keyring.
   *
   * @throws Refusal naming the encrypted columns that are written, or used and not given
   */
  static void require(
      ExpectedTable table,
      Predicate<CqlIdentifier> used,
      Predicate<CqlIdentifier> written,
      Keyring keyring) {
    if (!keyring.isReader()) {
      return;
    }
    String writes = labels(table, column -> written.test(column.name()));
    String others =
        labels(
            table, column -> used.test(column.name()) && !ReaderKeys.opens(keyring, column.spec()));
    if (!writes.isEmpty()) {
      throw new Refusal(
          "This client has a reader keyring, so it cannot write "
              + writes
              + ". Use the full keyring, or a writer keyring");
    } else if (!others.isEmpty()) {
      throw new Refusal(
          "This client's reader keyring has no key for "
              + others
              + ". Name only other columns, or get a keyring from `blindsum keys export-reader` that has those");
    }
  }

  private static String labels(ExpectedTable table, Predicate<ProtectedColumn> chosen) {
    return table.encrypted().values().stream()
        .filter(chosen)
        .map(column -> table.label(column.name()))
        .collect(joining(", "));
  }
}
