package io.blindsum.loader.internal.table;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.internal.infer.ValueOptions;
import io.blindsum.policy.ColumnPolicy;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that is decided before a row is written.
 *
 * @param columns the columns to write, starting with those of the key
 * @param generatesKey whether the first column is generated and not read
 * @param rows how many records the files hold, good or bad
 */
public record TablePlan(
    TableOptions options,
    TargetTable target,
    List<InputFile> inputs,
    ValueOptions valueOptions,
    List<LoadColumn> columns,
    LoadKey key,
    boolean generatesKey,
    long rows) {

  public boolean isEncrypted() {
    return !target.encrypted().isEmpty() || !policies().isEmpty();
  }

  /** Whether rows of one partition share some columns. */
  public boolean hasStaticColumns() {
    TableMetadata table = target.table();
    return table != null && table.getColumns().values().stream().anyMatch(ColumnMetadata::isStatic);
  }

  public boolean isStatic(LoadColumn column) {
    TableMetadata table = target.table();
    return table != null
        && table
            .getColumn(CqlIdentifier.fromInternal(column.name()))
            .filter(ColumnMetadata::isStatic)
            .isPresent();
  }

  /** The encrypted columns among those that are written. */
  public Map<CqlIdentifier, ColumnPolicy> policies() {
    Map<CqlIdentifier, ColumnPolicy> policies = new LinkedHashMap<>();
    for (LoadColumn column : columns) {
      if (column.policy() != null) {
        policies.put(CqlIdentifier.fromInternal(column.name()), column.policy());
      }
    }
    return policies;
  }

  public String insertCql() {
    return "INSERT INTO %s (%s) VALUES (%s)"
        .formatted(
            options.name(),
            columns.stream().map(column -> ColumnNames.toCql(column.name())).collect(joining(", ")),
            String.join(", ", Collections.nCopies(columns.size(), "?")));
  }

  /** Asks whether a row exists, and reads no encrypted value. */
  public String countCql() {
    return "SELECT count(*) FROM %s WHERE %s"
        .formatted(
            options.name(),
            key.columns().stream()
                .map(name -> ColumnNames.toCql(name) + " = ?")
                .collect(joining(" AND ")));
  }

  /** The table as the server holds it, or else as the application sees it. */
  String createCql(boolean stored) {
    CqlIdentifier name = stored ? target.storedAs() : options.table();
    StringBuilder cql = new StringBuilder(stored ? "CREATE TABLE IF NOT EXISTS " : "CREATE TABLE ");
    cql.append(CqlNames.cql(options.keyspace(), name)).append(" (\n");
    for (LoadColumn column : columns) {
      String type = stored && column.policy() != null ? "blob" : column.type().asCql(true, true);
      cql.append("  " + ColumnNames.toCql(column.name()) + " " + type + ",\n");
    }
    return cql.append("  PRIMARY KEY ").append(key.toCql()).append("\n)").toString();
  }

  /** Roughly the bytes that one replica stores, before compression. */
  public long expectedBytes() {
    long bytes = 0;
    for (LoadColumn column : columns) {
      long values = column.spelling().values();
      int fixed = CqlTypes.fixedLength(column.type());
      long length = fixed > 0 ? fixed : column.spelling().characters() / Math.max(1, values);
      bytes += values * (column.storedSize((int) Math.min(length, 1 << 24)) + 2L);
    }
    return bytes;
  }

  /** The schema, the policy and the size, for people to read. */
  public String describe() {
    StringBuilder text = new StringBuilder();
    text.append(target.table() == null ? "-- A new table" : "-- The table exists");
    text.append(isEncrypted() ? ". The server holds each encrypted column as a blob.\n" : ".\n");
    text.append(createCql(false)).append(";\n\n");
    if (isEncrypted()) {
      text.append("blindsum.tables.\"")
          .append(options.name().replace("\"", "\\\""))
          .append("\" {\n");
      policies().forEach((id, policy) -> text.append("  " + id.asInternal() + " " + policy + "\n"));
      text.append("}\n\n");
    } else {
      text.append("Nothing is encrypted: the table is in blindsum.plain-tables.\n\n");
    }
    return text.append(describeSize()).append('\n').toString();
  }

  public String describeSize() {
    double size = expectedBytes() / 1000.0;
    int unit = 0;
    for (; size >= 1000 && unit < 3; unit++) {
      size /= 1000;
    }
    return "Expected size of %s: %,d rows, about %.1f %cB on each replica."
        .formatted(options.name(), rows, size, "kMGT".charAt(unit));
  }
}
