package io.blindsum.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.testing.SharedNode;
import org.junit.jupiter.api.Test;

class NodeFeaturesIT {
  @Test
  void should_allow_views_indexes_and_functions() {
    CqlSession session = SharedNode.session();
    String keyspace = SharedNode.newKeyspace();
    """
    CREATE TABLE KS.t (k int PRIMARY KEY, v int)
    CREATE MATERIALIZED VIEW KS.by_v AS SELECT * FROM KS.t \
      WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k)
    CREATE INDEX ON KS.t (v) USING 'sai'
    CREATE FUNCTION KS.twice(v int) CALLED ON NULL INPUT RETURNS int LANGUAGE java \
      AS 'return 2 * v;'
    INSERT INTO KS.t (k, v) VALUES (1, 21)
    """
        .replace("KS", keyspace)
        .lines()
        .forEach(session::execute);

    String query = "SELECT KS.twice(v) FROM KS.t WHERE k = 1".replace("KS", keyspace);
    assertThat(session.execute(query).one().getInt(0)).isEqualTo(42);
  }
}
