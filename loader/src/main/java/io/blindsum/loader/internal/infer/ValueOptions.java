package io.blindsum.loader.internal.infer;

import io.blindsum.loader.dialect.CsvDialect;
import io.blindsum.loader.internal.value.TimeFormat;
import io.blindsum.loader.internal.value.TimeParser;
import java.time.ZoneId;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the spelling of values. Whatever is absent is inferred.
 *
 * @param firstYear the start of the hundred years in which two-digit years lie
 * @param zone the zone of timestamps that have no offset; UTC if null
 */
public record ValueOptions(
    PerColumn<Boolean> decimalComma,
    PerColumn<Boolean> dayFirst,
    PerColumn<TimeFormat> timeFormats,
    CsvDialect dialect,
    @Nullable List<String> nulls,
    @Nullable Integer firstYear,
    @Nullable ZoneId zone,
    boolean unescapeFormulas) {

  /** The same options, with their columns under other names. */
  public ValueOptions renamed(UnaryOperator<String> names) {
    return new ValueOptions(
        decimalComma.renamed(names),
        dayFirst.renamed(names),
        timeFormats.renamed(names),
        dialect,
        nulls,
        firstYear,
        zone,
        unescapeFormulas);
  }

  TimeParser newTimeParser(@Nullable TimeFormat format) {
    return new TimeParser(
        format, firstYear == null ? 2000 : firstYear, dialect == CsvDialect.CQLSH);
  }
}
