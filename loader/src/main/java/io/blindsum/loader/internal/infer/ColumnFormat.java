package io.blindsum.loader.internal.infer;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.loader.internal.value.TimeFormat;
import org.jspecify.annotations.Nullable;

/**
 * How to read one column, and what was seen in it.
 *
 * @param timeFormat what is tried before the usual spellings of dates and times
 * @param scale the most decimal places of any number
 * @param wholeDigits the most digits before the decimal mark
 * @param values how many fields are not empty
 * @param characters the total length of the fields
 */
public record ColumnFormat(
    DataType type,
    boolean decimalComma,
    boolean dayFirst,
    @Nullable TimeFormat timeFormat,
    int scale,
    int wholeDigits,
    long values,
    long characters) {}
