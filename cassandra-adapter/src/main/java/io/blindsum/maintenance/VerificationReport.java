package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.List;

/**
 * What {@link Maintenance#verify} found.
 *
 * @param counts in the policy's order of columns, and oldest version first
 */
public record VerificationReport(List<VersionCount> counts, long damagedRows) {
  /** How many sound cells of a column are under one key version. */
  public record VersionCount(CqlIdentifier column, int keyVersion, long cells) {}
}
