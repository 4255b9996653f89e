package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the server and the policy already say about a table. The user's options may repeat it, but
 * not contradict it. Immutable.
 */
public final class TargetTable {
  private final String name;
  private final CqlIdentifier storedAs;
  private final boolean hasKeyspace;
  private final @Nullable TableMetadata table;
  private final Map<String, ColumnPolicy> encrypted = new LinkedHashMap<>();
  private final Map<String, DataType> types = new LinkedHashMap<>();

  /** With no metadata, the table is taken to be new. */
  public TargetTable(TableOptions options, Policy policy, @Nullable Metadata metadata) {
    name = options.name();
    Optional<TablePolicy> entry = policy.table(options.keyspace(), options.table());
    Optional<KeyspaceMetadata> keyspace =
        Optional.ofNullable(metadata).flatMap(all -> all.getKeyspace(options.keyspace()));
    storedAs = entry.flatMap(TablePolicy::storedAs).orElse(options.table());
    hasKeyspace = keyspace.isPresent();
    table = keyspace.flatMap(tables -> tables.getTable(storedAs)).orElse(null);
    if (table != null) {
      if (entry.isEmpty() && !policy.isPlain(options.keyspace(), options.table())) {
        throw new BlindsumException(
            "Table %s exists but is not in the policy. Add its encrypted columns under blindsum.tables, or the table to blindsum.plain-tables"
                .formatted(name));
      }
      table.getColumns().forEach((id, column) -> types.put(id.asInternal(), column.getType()));
      if (types.containsValue(DataTypes.COUNTER)) {
        throw new BlindsumException("Table " + name + " holds counters, which cannot be loaded");
      }
    }
    entry
        .map(TablePolicy::columns)
        .orElse(Map.of())
        .forEach(
            (id, column) -> {
              encrypted.put(id.asInternal(), column);
              types.put(
                  id.asInternal(),
                  CqlTypes.resolve(
                      column.dataType(),
                      type -> keyspace.flatMap(k -> k.getUserDefinedType(type))));
            });
  }

  /** The table that holds the rows, if it exists. */
  public @Nullable TableMetadata table() {
    return table;
  }

  CqlIdentifier storedAs() {
    return storedAs;
  }

  boolean hasKeyspace() {
    return hasKeyspace;
  }

  /** Whether it is settled which columns are encrypted. */
  boolean hasPolicy() {
    return table != null || !encrypted.isEmpty();
  }

  Map<String, ColumnPolicy> encrypted() {
    return encrypted;
  }

  /** The application's types, for the columns that have one already. */
  Map<String, DataType> types() {
    return types;
  }

  @Nullable LoadKey key() {
    if (table == null) {
      return null;
    }
    List<String> columns =
        table.getPrimaryKey().stream()
            .map(ColumnMetadata::getName)
            .map(CqlIdentifier::asInternal)
            .toList();
    return new LoadKey(columns, table.getPartitionKey().size());
  }

  void requireAgreement(TableOptions options) {
    LoadKey key = key();
    if (key != null && options.key() != null && !options.key().columns().equals(key.columns())) {
      throw contradiction("--key", "its key is " + key.toCql());
    }
    if (hasPolicy()
        && options.encrypted() != null
        && !Set.copyOf(options.encrypted()).equals(encrypted.keySet())) {
      Set<String> names = new TreeSet<>(encrypted.keySet());
      throw contradiction(
          "--encrypt",
          "its policy encrypts " + (names.isEmpty() ? "nothing" : String.join(", ", names)));
    }
    types.forEach(
        (column, type) -> {
          DataType stated = options.types().values().get(column);
          String actual = CqlTypes.canonicalName(type);
          if (stated != null && !CqlTypes.canonicalName(stated).equals(actual)) {
            throw contradiction("--type", "column " + column + " has type " + actual);
          }
        });
    encrypted.forEach((column, policy) -> requireAgreement(options, column, policy));
  }

  private void requireAgreement(TableOptions options, String column, ColumnPolicy policy) {
    String scheme = options.scheme();
    String encoder = options.encoder();
    Integer scale = options.scales().get(column);
    boolean number = CqlTypes.isNumeric(policy.dataType()) && !policy.equality();
    if (number && scheme != null && !scheme.equalsIgnoreCase(policy.scheme())) {
      throw contradiction("--scheme", "column " + column + " has scheme " + policy.scheme());
    } else if (!policy.isSummable()) {
      return;
    } else if (encoder != null && !encoder.equalsIgnoreCase(policy.encoder())) {
      throw contradiction("--encoder", "column " + column + " has encoder " + policy.encoder());
    } else if (scale != null && scale != policy.scale() && !CqlTypes.isInteger(policy.dataType())) {
      throw contradiction("--scale", "column " + column + " has scale " + policy.scale());
    }
  }

  private BlindsumException contradiction(String option, String fact) {
    return new BlindsumException(option + " contradicts table " + name + ": " + fact);
  }
}
