package io.blindsum.privatequery.internal.plan;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.internal.query.QueryShape;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.Rejection;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Chooses a route. It sees metadata and shapes, and never a constant. */
public final class RoutePlanner {
  private RoutePlanner() {}

  /**
   * Returns the cheapest plan on the route.
   *
   * @throws Rejection if there is none, with each route's reason
   */
  public static QueryPlan plan(TableInfo table, QueryShape shape, Route wanted) {
    List<QueryPlan> plans = new ArrayList<>();
    StringBuilder reasons = new StringBuilder("The query cannot be answered.");
    for (Route route :
        wanted == Route.AUTO ? List.of(Route.CONTRACTION, Route.PUBLISHED) : List.of(wanted)) {
      try {
        plans.add(planOn(route, table, shape));
      } catch (BlindsumException e) {
        reasons.append(" On route %s, %s.".formatted(name(route), e.getMessage()));
      }
    }
    return plans.stream()
        .min(Comparator.comparingDouble(QueryPlan::cost))
        .orElseThrow(() -> new Rejection(Rejection.UNANSWERABLE, reasons.toString()));
  }

  /** Returns the parameters of a route other than {@code AUTO}. Each has keys of its own. */
  public static BfvParameters parameters(Route route) {
    return route == Route.CONTRACTION ? ContractionPlan.PARAMETERS : PublishedPlan.PARAMETERS;
  }

  public static String name(Route route) {
    return route.name().toLowerCase(Locale.ROOT);
  }

  private static QueryPlan planOn(Route route, TableInfo table, QueryShape shape) {
    return route == Route.CONTRACTION
        ? ContractionPlan.of(table, shape)
        : PublishedPlan.of(table, shape);
  }
}
