package io.blindsum;

import io.blindsum.core.BlindsumException;
import java.util.List;

/**
 * What a {@link PolicyCheck} found. No text holds a stored value. Immutable.
 *
 * @param tables the tables that were checked, as {@code keyspace.table}
 * @param mismatches each names the table, the column, what the two sides have and a way out
 * @param notes what is worth knowing and is no mismatch, such as a table that has no record yet
 */
public record CheckReport(List<String> tables, List<String> mismatches, List<String> notes) {

  public CheckReport {
    tables = List.copyOf(tables);
    mismatches = List.copyOf(mismatches);
    notes = List.copyOf(notes);
  }

  /**
   * Does nothing if the client agrees with its tables.
   *
   * @throws BlindsumException with every mismatch, one on each line
   */
  public void requireAgreement() {
    if (!mismatches.isEmpty()) {
      throw new BlindsumException(String.join("\n", mismatches));
    }
  }
}
