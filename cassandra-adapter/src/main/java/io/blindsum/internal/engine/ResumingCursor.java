package io.blindsum.internal.engine;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Has a pager go on from where it is, once. A second call starts again from the paging state. */
final class ResumingCursor implements Cursor {
  private final Engine engine;
  private final Consumer<Execution<?>> pager;
  private final AtomicBoolean continued = new AtomicBoolean();

  ResumingCursor(Engine engine, Consumer<Execution<?>> pager) {
    this.engine = engine;
    this.pager = pager;
  }

  @Override
  public <T> CompletionStage<T> execute(Request<T> next) {
    if (continued.getAndSet(true)) {
      return engine.execute(next);
    }
    Execution<T> execution = new Execution<>(engine, next);
    execution.deadline.lift();
    execution.onWorker(() -> pager.accept(execution));
    return execution;
  }
}
