package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.internal.core.cql.DefaultExecutionInfo;
import com.datastax.oss.protocol.internal.Frame;
import java.util.List;

/** Carries a node's error through the engine in the driver's exception, which drops some of it. */
public final class ErrorAnswer extends DefaultExecutionInfo {
  public final Frame frame;

  ErrorAnswer(Frame frame, RoleSession role) {
    super(
        new RoutedRequest(role.newAttributes()),
        null,
        0,
        0,
        List.of(),
        null,
        frame,
        true,
        role.session,
        role.context,
        role.profile);
    this.frame = frame;
  }
}
