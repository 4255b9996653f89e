package io.blindsum.aggregate;

import static io.blindsum.aggregate.Ledger.one;
import static io.blindsum.policy.Aggregation.AUTO;
import static io.blindsum.policy.Aggregation.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedResultException;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.core.BlindsumException;
import io.blindsum.testing.SharedNode;
import org.junit.jupiter.api.Test;

class WithoutFunctionsIT {
  private static final String COLUMNS = "v { type = int }, w { type = int, scheme = bgv }";

  @Test
  void should_give_the_same_answers_where_functions_are_switched_off() {
    try (LocalCluster cluster = SharedNode.patientNode().withoutUdfs().start();
        CqlSession session =
            wrap(
                CqlSession.builder()
                    .addContactPoint(cluster.contactPoint())
                    .withLocalDatacenter(LocalCluster.DATACENTER)
                    .withConfigLoader(SharedNode.driverSettings().build())
                    .build())) {
      session.execute(
          "CREATE KEYSPACE bare WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      assertThatThrownBy(() -> ServerFunctions.install(session, CqlIdentifier.fromCql("bare")))
          .isInstanceOf(BlindsumException.class)
          .hasMessageContaining("user_defined_functions_enabled");

      assertOnlyAutoAnswers(session, "bare");
      assertThat(one(SERVER, session, "SELECT sum(w), count(v) FROM bare.pay"))
          .containsExactly(-210, 20L);
    }
  }

  @Test
  void should_use_the_server_as_soon_as_the_functions_are_installed() {
    String keyspace = SharedNode.newKeyspace();
    try (CqlSession session = wrap(SharedNode.newSession())) {
      assertOnlyAutoAnswers(session, keyspace);

      ServerFunctions.install(session, CqlIdentifier.fromCql(keyspace));
      ServerFunctions.install(session, CqlIdentifier.fromCql(keyspace));

      assertThat(one(SERVER, session, "SELECT sum(v) FROM " + keyspace + ".pay"))
          .containsExactly(210);
    }
  }

  private static CqlSession wrap(CqlSession plain) {
    return EncryptedSession.wrap(plain, Ledger.policy("pay", COLUMNS), Ledger.KEYRING);
  }

  private static void assertOnlyAutoAnswers(CqlSession session, String keyspace) {
    session.execute("CREATE TABLE " + keyspace + ".pay (k int PRIMARY KEY, v int, w int)");
    for (int k = 1; k <= 20; k++) {
      session.execute("INSERT INTO " + keyspace + ".pay (k, v, w) VALUES (?, ?, ?)", k, k, -k);
    }
    String query = "SELECT sum(v), avg(v), count(*) FROM " + keyspace + ".pay";

    assertThat(one(AUTO, session, query)).containsExactly(210, 10, 20L);
    assertThatThrownBy(() -> one(SERVER, session, query))
        .isInstanceOf(EncryptedResultException.class)
        .hasMessageContainingAll("pay.v", "blindsum install --keyspace " + keyspace);
  }
}
