package io.blindsum.bench.internal.product;

import io.blindsum.bench.Estimate;
import io.blindsum.bench.Race;
import io.blindsum.privatequery.route.Route;

/** TPC-H Q6 by the planner and by the published protocol, in turns. */
final class Q6Race {
  private Q6Race() {}

  /** The ratio of rows a second, once keys are exchanged and the planner's table is prepared. */
  public static Estimate speedOverPublished(int rows, int publishedRows, int rounds)
      throws Exception {
    LineItemTable many = new LineItemTable(rows);
    LineItemTable few = new LineItemTable(publishedRows);
    try (LoopbackProvider planner = new LoopbackProvider(many, Route.AUTO);
        LoopbackProvider published = new LoopbackProvider(few, Route.PUBLISHED)) {
      planner.ask(LineItemTable.Q6);
      published.meet();
      return new Race(0, rounds)
          .measured("planner", () -> planner.ask(LineItemTable.Q6).seconds() / many.table().rows())
          .measured(
              "published", () -> published.ask(LineItemTable.Q6).seconds() / few.table().rows())
          .run()
          .ratioEstimate("published", "planner");
    }
  }
}
