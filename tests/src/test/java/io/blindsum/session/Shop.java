package io.blindsum.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import io.blindsum.EncryptedSession;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import java.util.List;

/** A keyspace of a test's own, with a fresh keyring and an encrypting session in it. */
final class Shop implements AutoCloseable {
  final String keyspace = SharedNode.newKeyspace();
  final Keyring keyring = Keyring.generate();
  final Policy policy;
  final EncryptedSession session;

  /** Takes the body of the policy's section, where {@code KS} stands for the keyspace. */
  Shop(String rules, String... definitions) {
    policy = Policy.parse("blindsum {\n" + rules.replace("KS", keyspace) + "\n}");
    session = open(driver(), settings());
    for (String definition : definitions) {
      session.execute(definition);
    }
  }

  /** Driver settings that spare a session from reading every other test's schema. */
  ProgrammaticDriverConfigLoaderBuilder settings() {
    return settings(keyspace);
  }

  static ProgrammaticDriverConfigLoaderBuilder settings(String keyspace) {
    return SharedNode.driverSettings()
        .withString(DefaultDriverOption.SESSION_KEYSPACE, keyspace)
        .withString(DefaultDriverOption.LOAD_BALANCING_LOCAL_DATACENTER, LocalCluster.DATACENTER)
        .withStringList(DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of(keyspace));
  }

  static CqlSessionBuilder driver() {
    return CqlSession.builder().addContactPoint(SharedNode.address());
  }

  /** Opens another session with the same policy and keys, which the caller closes. */
  EncryptedSession open(CqlSessionBuilder driver, ProgrammaticDriverConfigLoaderBuilder settings) {
    return EncryptedSession.wrap(
        driver.withConfigLoader(settings.build()).build(), policy, keyring);
  }

  /** Reads what the server holds; {@code KS} stands for the keyspace. */
  ResultSet raw(String cql) {
    return SharedNode.session().execute(cql.replace("KS", keyspace));
  }

  @Override
  public void close() {
    session.close();
    raw("DROP KEYSPACE KS");
  }
}
