package io.blindsum.lattice;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.util.List;

/** A keyspace with two sessions in it: one sums on the server alone, the other on the client. */
final class BothModes implements AutoCloseable {
  final String keyspace = SharedNode.newKeyspaceName();
  final Keyring keyring;
  final Policy policy;
  final EncryptedSession server;
  final EncryptedSession client;

  /** Takes the policy's tables, where {@code KS} stands for the keyspace. */
  BothModes(String tables) {
    this(tables, Keyring.generate());
  }

  BothModes(String tables, Keyring keyring) {
    this.keyring = keyring;
    // The tests write gigabytes that nobody needs after a crash.
    raw(
        "CREATE KEYSPACE KS WITH durable_writes = false"
            + " AND replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    policy =
        Policy.parse("blindsum.tables {\n" + tables.replace("KS", keyspace) + "\n}")
            .withAggregation(Aggregation.AUTO);
    server = open(policy.withAggregation(Aggregation.SERVER), keyring);
    client = open(policy.withAggregation(Aggregation.CLIENT), keyring);
  }

  /** Opens another session in the keyspace, which the caller closes. */
  EncryptedSession open(Policy rules, Keyring keys) {
    CqlSession plain =
        SharedNode.configure(CqlSession.builder())
            .withKeyspace(keyspace)
            .withConfigLoader(
                SharedNode.driverSettings()
                    .withStringList(
                        DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of(keyspace))
                    .build())
            .build();
    return EncryptedSession.wrap(plain, rules, keys);
  }

  /** Returns the one row of a query as the server computes it, and then as the client does. */
  List<Row> rows(String query) {
    return List.of(server.execute(query).one(), client.execute(query).one());
  }

  /** Runs a statement with no encryption; {@code KS} stands for the keyspace. */
  Row raw(String cql, Object... values) {
    return SharedNode.session().execute(cql.replace("KS", keyspace), values).one();
  }

  @Override
  public void close() {
    server.close();
    client.close();
    raw("DROP KEYSPACE KS");
  }
}
