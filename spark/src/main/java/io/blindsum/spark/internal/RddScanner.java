package io.blindsum.spark.internal;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.ViewMetadata;
import com.datastax.spark.connector.cql.CassandraConnectorConf;
import com.datastax.spark.connector.cql.DefaultScanner;
import com.datastax.spark.connector.cql.ScanResult;
import com.datastax.spark.connector.rdd.ReadConf;
import io.blindsum.core.BlindsumException;
import io.blindsum.policy.Policy;
import java.util.Optional;
import scala.collection.IndexedSeq;

/**
 * Scans for the connector's {@code cassandraTable}, unless the partition key is encrypted. That RDD
 * tells Spark that a row lies at the token of its key's plaintext, so a join would miss rows.
 */
public final class RddScanner extends DefaultScanner {
  private final Policy policy;

  public RddScanner(
      ReadConf read, CassandraConnectorConf settings, IndexedSeq<String> columns, Policy policy) {
    super(read, settings, columns);
    this.policy = policy;
  }

  @Override
  public <T extends Statement<T>> ScanResult scan(T statement) {
    ColumnDefinition column =
        ((BoundStatement) statement).getPreparedStatement().getResultSetDefinitions().get(0);
    KeyspaceMetadata keyspace =
        getSession().getMetadata().getKeyspace(column.getKeyspace()).orElseThrow();
    if (hasEncryptedPartitionKey(keyspace, column.getTable())) {
      throw new BlindsumException(
          "cassandraTable cannot read %s.%s, whose partition key is encrypted. Read it as a DataFrame, and call rdd on that"
              .formatted(keyspace.getName().asCql(true), column.getTable().asCql(true)));
    }
    return super.scan(statement);
  }

  private boolean hasEncryptedPartitionKey(KeyspaceMetadata keyspace, CqlIdentifier name) {
    Optional<ViewMetadata> view = keyspace.getView(name);
    RelationMetadata scanned =
        view.isPresent() ? view.get() : keyspace.getTable(name).orElseThrow();
    return policy
        .table(keyspace.getName(), view.map(ViewMetadata::getBaseTable).orElse(name))
        .stream()
        .flatMap(table -> table.describedTables().stream())
        .anyMatch(
            table ->
                scanned.getPartitionKey().stream()
                    .anyMatch(key -> table.columns().containsKey(key.getName())));
  }
}
