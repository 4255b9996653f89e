package io.blindsum;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.plan.SumFunctions;
import java.time.Duration;
import java.util.List;

/**
 * Installs the user-defined aggregates with which a server adds Symmetria and Paillier cells. They
 * hold no key. Each keyspace with such columns needs its own copy.
 */
public final class ServerFunctions {
  /** Each node compiles the Java source, which takes longer than the driver's default allows. */
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private ServerFunctions() {}

  /** The CQL that {@link #install} runs, for a database administrator to review or run. */
  public static List<String> statements(CqlIdentifier keyspace) {
    return SumFunctions.statements(keyspace);
  }

  /**
   * Creates what is missing in a keyspace, and blocks until that is done. The session may be plain
   * or encrypted.
   *
   * @throws BlindsumException if functions are switched off, or the role may not create them
   */
  public static void install(CqlSession session, CqlIdentifier keyspace) {
    String failure = "Cannot install the server functions in " + keyspace.asCql(true) + ": ";
    try {
      for (String statement : statements(keyspace)) {
        session.execute(
            SimpleStatement.newInstance(statement).setTimeout(TIMEOUT).setIdempotent(true));
      }
    } catch (UnauthorizedException e) {
      throw new BlindsumException(
          "%sthis role lacks permission. GRANT CREATE ON ALL FUNCTIONS IN KEYSPACE %s to it, or give the output of `blindsum install --print` to an administrator"
              .formatted(failure, keyspace.asCql(true)),
          e);
    } catch (InvalidQueryException e) {
      if (!String.valueOf(e.getMessage()).contains("functions are disabled")) {
        throw e;
      }
      throw new BlindsumException(
          failure
              + "user-defined functions are switched off. Set user_defined_functions_enabled: true"
              + " in cassandra.yaml on every node, or leave them off: with aggregation = auto the"
              + " client computes the same results",
          e);
    }
  }
}
