package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.cql.PrepareRequest;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.internal.core.cql.DefaultPrepareRequest;

/** Makes requests to prepare. None holds a value, since the driver keeps them in a cache. */
public final class Preparing {
  private Preparing() {}

  /** The request to prepare a statement's text. */
  public static PrepareRequest requestFor(SimpleStatement statement) {
    return new DefaultPrepareRequest(
        statementFor(new DefaultPrepareRequest(statement), statement.getQuery()));
  }

  /** Another text, with those attributes of a request that bear on preparing it. */
  public static SimpleStatement statementFor(PrepareRequest request, String text) {
    SimpleStatement statement =
        SimpleStatement.newInstance(text)
            .setKeyspace(request.getKeyspace())
            .setCustomPayload(request.getCustomPayload());
    return request.getExecutionProfile() != null
        ? statement.setExecutionProfile(request.getExecutionProfile())
        : statement.setExecutionProfileName(request.getExecutionProfileName());
  }
}
