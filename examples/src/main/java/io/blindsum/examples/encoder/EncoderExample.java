package io.blindsum.examples.encoder;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.ServerFunctions;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.nio.file.Path;

/** Takes the path of the shared configuration file. The policy beside it names the encoder. */
public final class EncoderExample {
  private EncoderExample() {}

  public static void main(String[] arguments) {
    Path config = Path.of(arguments[0]).resolveSibling("encoder.conf");
    try (CqlSession session =
        EncryptedSession.builder()
            .withPolicy(Policy.load(config).withAggregation(Aggregation.SERVER))
            .withConfigLoader(DriverConfigLoader.fromPath(config))
            .build()) {
      session.execute("CREATE TABLE IF NOT EXISTS basket (id int PRIMARY KEY, quantity int)");
      ServerFunctions.install(session, session.getKeyspace().orElseThrow());

      int[] quantities = {3, 3, 3, 0, -2, 1000};
      for (int id = 0; id < quantities.length; id++) {
        session.execute("INSERT INTO basket (id, quantity) VALUES (?, ?)", id, quantities[id]);
      }
      for (Row row : session.execute("SELECT sum(quantity) FROM basket")) {
        System.out.println("Summed by the server: " + row.getInt(0));
      }
    }
  }
}
