package io.blindsum.loader.internal.read;

import io.blindsum.loader.dialect.CsvDialect;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the shape of the files. Whatever is null is detected.
 *
 * @param separator the field separator, or {@link Dialect#NONE} for a single column
 * @param quote the quote character, or {@link Dialect#NONE} if quotes are ordinary text
 * @param skipLines how many lines stand above the header
 * @param columns the column names of a file with no header; empty if it has one
 * @param keepAllRows whether rows that look like totals, units or a second header are data
 * @param skipTotals whether rows that may be totals, or may be data, are totals
 */
public record ReadOptions(
    @Nullable Charset encoding,
    @Nullable Boolean jsonLines,
    @Nullable Character separator,
    char quote,
    @Nullable CsvDialect dialect,
    @Nullable Integer skipLines,
    List<String> columns,
    boolean keepAllRows,
    boolean skipTotals) {}
