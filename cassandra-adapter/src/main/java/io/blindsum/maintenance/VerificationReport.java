package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;

/**
 * What {@link Maintenance#verify} found.
 *
 * @param counts in the policy's order of columns, and oldest version first
 * @param oldTableCounts the same for the old table under dual-write, and else empty
 */
public record VerificationReport(
    List<VersionCount> counts, List<VersionCount> oldTableCounts, long damagedRows) {
  /** How many sound cells of a column are under one key version. */
  public record VersionCount(CqlIdentifier column, int keyVersion, long cells) {}
}
