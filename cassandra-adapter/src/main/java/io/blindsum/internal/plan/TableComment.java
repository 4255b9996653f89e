package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A table's {@code comment}: the application's text, and then a marked line with the table's
 * record. Immutable.
 */
public final class TableComment {
  public static final TableComment EMPTY = of("");

  private static final String MARK = "blindsum-record ";
  private static final CqlIdentifier OPTION = CqlIdentifier.fromInternal("comment");

  private final String text;
  private final @Nullable String line;
  private final @Nullable TableRecord record;
  private final @Nullable String fault;

  private TableComment(String text, @Nullable String line) {
    this.text = text;
    this.line = line;
    TableRecord parsed = null;
    String reason = null;
    try {
      parsed = line == null ? null : RecordFormat.parse(line.substring(MARK.length()));
    } catch (BlindsumException e) {
      reason = e.getMessage();
    }
    this.record = parsed;
    this.fault = reason;
  }

  /** Splits a comment as the server holds it. */
  public static TableComment of(String comment) {
    StringJoiner text = new StringJoiner("\n");
    String marked = null;
    for (String line : comment.split("\n", -1)) {
      if (line.startsWith(MARK)) {
        marked = line;
      } else {
        text.add(line);
      }
    }
    return new TableComment(text.toString(), marked);
  }

  public static TableComment of(RelationMetadata table) {
    return table.getOptions().get(OPTION) instanceof String comment ? of(comment) : EMPTY;
  }

  /** A table's options, with only the application's part of the comment. */
  public static Map<CqlIdentifier, Object> applicationOptions(RelationMetadata table) {
    Map<CqlIdentifier, Object> options = new LinkedHashMap<>(table.getOptions());
    options.replace(OPTION, of(table).text);
    return Collections.unmodifiableMap(options);
  }

  /** Whether there is a marked line, readable or not. */
  public boolean isMarked() {
    return line != null;
  }

  /** The record, unless there is none or it has a {@link #fault}. */
  public Optional<TableRecord> record() {
    return Optional.ofNullable(record);
  }

  /** The record, if it is this keyring's. */
  public Optional<TableRecord> recordOf(String keyringId) {
    return record().filter(found -> found.keyringId().equals(keyringId));
  }

  /** Why the marked line cannot be read, as the end of a sentence about the record. */
  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  /** This record under the application's part of another comment. */
  public TableComment withTextOf(String comment) {
    return new TableComment(of(comment).text, line);
  }

  /** This text over another record, or over none. */
  public TableComment withRecord(@Nullable TableRecord other) {
    return new TableComment(text, other == null ? null : MARK + RecordFormat.print(other));
  }

  /** The statement that gives a table this comment. */
  public String alterCql(QualifiedName table) {
    return "ALTER TABLE %s WITH comment = %s".formatted(table, CqlNames.quote(toString()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableComment that && toString().equals(that.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** The comment as the server holds it. */
  @Override
  public String toString() {
    if (line == null) {
      return text;
    }
    return text.isEmpty() ? line : text + "\n" + line;
  }
}
