package io.blindsum.bench.internal.product;

import io.blindsum.core.BlindsumException;
import io.blindsum.privatequery.Analyst;
import io.blindsum.privatequery.Answer;
import io.blindsum.privatequery.Provider;
import io.blindsum.privatequery.route.Route;

/** A provider of {@code lineitem} and its analyst, which talk HTTP on loopback. Not thread-safe. */
final class LoopbackProvider implements AutoCloseable {
  /** An answer that was found to be right, and the time from SQL text to decrypted rows. */
  record Timed(Answer answer, double seconds) {}

  private final LineItemTable items;
  private final Route route;
  private final Provider provider;
  private final Analyst analyst;

  LoopbackProvider(LineItemTable items, Route route) {
    this.items = items;
    this.route = route;
    provider = Provider.builder().withTable(items.table()).start();
    analyst = Analyst.builder(provider.uri()).build();
  }

  /** Exchanges the metadata and the keys, and returns the route that was taken. */
  Route meet() {
    return analyst.ask("SELECT count(*) FROM lineitem", route).route();
  }

  String plan(String sql) {
    return analyst.explain(sql, route).lines().findFirst().orElseThrow();
  }

  Timed ask(String sql) {
    long start = System.nanoTime();
    Answer answer = analyst.ask(sql, route);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!answer.rows().equals(items.plainAnswer(sql))) {
      throw new BlindsumException("An answer by the " + answer.route() + " route is wrong.");
    }
    return new Timed(answer, seconds);
  }

  @Override
  public void close() {
    analyst.close();
    provider.close();
  }
}
