package io.blindsum.cluster;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real session that causes a fault just after it has sent a given number of asynchronous
 * statements. The caller is held until then, so its job cannot end before the fault.
 */
final class Tripwire extends SessionWrapper implements CqlSession {
  private final AtomicInteger left;
  private final Runnable fault;

  Tripwire(CqlSession real, int statements, Runnable fault) {
    super(real);
    this.left = new AtomicInteger(statements);
    this.fault = fault;
  }

  @Override
  public <RequestT extends Request, ResultT> ResultT execute(
      RequestT request, GenericType<ResultT> resultType) {
    ResultT result = super.execute(request, resultType);
    if (resultType.equals(Statement.ASYNC) && left.decrementAndGet() == 0) {
      fault.run();
    }
    return result;
  }
}
