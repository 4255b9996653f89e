package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.ConsistencyLevel;

/**
 * How hard a job may press the cluster.
 *
 * @param concurrency the most requests in flight
 * @param rowsPerSecond the most rows that are handled in a second, or 0 for no limit
 */
public record ScanLimits(ConsistencyLevel consistency, int concurrency, int rowsPerSecond) {}
