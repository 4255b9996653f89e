package io.blindsum.internal.plan;

/**
 * The two tables of a live migration, each with its own column settings.
 *
 * @param source the old table, which is written first and decides conditions. It may have no
 *     encrypted column
 * @param target the new table, which encrypts every column that the old one does
 */
public record DualWrite(ProtectedTable source, ProtectedTable target) {}
