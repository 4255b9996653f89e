package io.blindsum.maintenance;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import io.blindsum.core.BlindsumException;
import java.util.List;

/**
 * How hard a job may press the cluster.
 *
 * @param consistency QUORUM, LOCAL_QUORUM or ALL, since a weaker level could miss a write
 * @param concurrency the most requests in flight
 * @param rowsPerSecond the most rows that are handled in a second, or 0 for no limit
 */
public record ScanLimits(ConsistencyLevel consistency, int concurrency, int rowsPerSecond) {
  /** QUORUM, 16 requests in flight and no limit on the rate. */
  public static final ScanLimits DEFAULT = new ScanLimits(ConsistencyLevel.QUORUM, 16, 0);

  public ScanLimits {
    if (!List.of(ConsistencyLevel.QUORUM, ConsistencyLevel.LOCAL_QUORUM, ConsistencyLevel.ALL)
        .contains(consistency)) {
      throw new BlindsumException("The consistency must be QUORUM, LOCAL_QUORUM or ALL");
    } else if (concurrency < 1 || rowsPerSecond < 0) {
      throw new BlindsumException("The concurrency must be 1 or more, and the rate 0 or more");
    }
  }
}
