package io.blindsum.maintenance;

/** How many rows a step of a migration handled, and how many of them failed or differ. */
public record MigrationReport(long rows, long problems) {}
