package io.blindsum.privatequery;

import io.blindsum.privatequery.route.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a private query. Immutable.
 *
 * @param columns each column's alias, or else its text in lower case
 * @param rows the values: a {@code Long} for COUNT, a {@code BigDecimal} for any other number, or a
 *     {@code LocalDate}, {@code String} or {@code Boolean}
 * @param route the route that was taken, never {@link Route#AUTO}
 * @param requestBytes the length of the query's request, without keys and metadata
 * @param responseBytes the length of its response
 */
public record Answer(
    List<String> columns,
    List<List<@Nullable Object>> rows,
    Route route,
    long requestBytes,
    long responseBytes) {}
