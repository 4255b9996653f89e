package io.blindsum.internal.plan;

import java.util.List;

/**
 * An IF condition that only the client can evaluate. The write is sent with the condition that the
 * column still holds the very cell that {@code read} returned.
 *
 * @param read a SELECT of this column alone, from the row that the write is about
 * @param key those parameters of {@code read} that give the key which the cell is bound to
 */
public record ClientCondition(
    ProtectedColumn column, ValueTest test, Template read, List<Parameter> key) {}
