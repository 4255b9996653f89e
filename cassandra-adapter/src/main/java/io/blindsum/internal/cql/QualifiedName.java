package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table with its keyspace, as an option or a setting names it. */
public record QualifiedName(CqlIdentifier keyspace, CqlIdentifier table) {
  private static final Pattern FORM = Pattern.compile("(\\w+|\"\\w+\")\\.(\\w+|\"\\w+\")");

  /**
   * Reads {@code keyspace.table}, where only a quoted name keeps its case. Empty for other text.
   */
  public static Optional<QualifiedName> parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(
            new QualifiedName(CqlNames.parse(parts.group(1)), CqlNames.parse(parts.group(2))))
        : Optional.empty();
  }

  /** The name as it must stand in a statement. */
  @Override
  public String toString() {
    return CqlNames.cql(keyspace, table);
  }

  /** Reads {@code keyspace.table}, and refuses other text. */
  public static QualifiedName require(String text) {
    return parse(text)
        .orElseThrow(
            () ->
                new BlindsumException(
                    "A table is named as KEYSPACE.TABLE, in letters, digits and underscores, not as "
                        + text));
  }
}
