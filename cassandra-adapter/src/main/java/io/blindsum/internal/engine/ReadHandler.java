package io.blindsum.internal.engine;

import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.value.ByteRow;
import java.util.List;

/** Runs a {@link Plan.Read}, in pages that are not too large for their cells. */
final class ReadHandler {
  private ReadHandler() {}

  static void start(Execution<?> execution, Plan.Read plan) {
    Query query = execution.seal(List.of());
    int most = plan.rewrite().resultCells().maxPageSize();
    if (most != Integer.MAX_VALUE) {
      query.attributes().pageSize = Math.min(query.attributes().pageSizeInForce(), most);
    }

    ByteRow sent =
        query instanceof Query.BoundQuery bound
            ? bound.values()
            : ((Query.TextQuery) query).values();
    execution.send(query, page -> execution.deliver(page, sent));
  }
}
