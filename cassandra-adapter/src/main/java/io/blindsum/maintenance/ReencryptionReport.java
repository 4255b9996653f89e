package io.blindsum.maintenance;

/** What a re-encryption did, without the parts that a checkpoint let it skip. */
public record ReencryptionReport(long cells, long rewrittenCells, long failedRows) {}
