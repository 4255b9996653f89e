package io.blindsum.internal.cql;

/**
 * A stretch of {@link ParsedCql#text()}, from {@code start} up to but not including {@code end}.
 */
public record Span(int start, int end) {}
