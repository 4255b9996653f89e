package io.blindsum.internal.backend;

import com.datastax.oss.driver.internal.core.util.concurrent.CompletableFutures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The future of a job with several steps. Cancelling it cancels the step under way, which a chain
 * of {@code thenCompose} would not, and it fails with the error itself, unwrapped. Thread-safe.
 */
public class StepFuture<T> extends CompletableFuture<T> {
  private volatile @Nullable Future<?> step;

  /** Waits for a step and then goes on. A failure of the step or of {@code next} ends the job. */
  public <S> void after(CompletionStage<S> stage, Consumer<S> next) {
    after(stage, next, null);
  }

  /** Waits for a step and then goes on, with {@code failed} if the step fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches this future
  public <S> void after(
      CompletionStage<S> stage, Consumer<S> next, @Nullable Consumer<Throwable> failed) {
    during(stage.toCompletableFuture());
    stage.whenComplete(continuation(next, failed));
  }

  /** Notes the step under way. One that has ended may have started the next already. */
  public void during(Future<?> current) {
    if (!current.isDone()) {
      step = current;
      if (isCompletedExceptionally()) {
        current.cancel(false);
      }
    }
  }

  /** What a step calls when it ends. */
  public <S> BiConsumer<@Nullable S, @Nullable Throwable> continuation(
      Consumer<S> next, @Nullable Consumer<Throwable> failed) {
    return (result, error) -> {
      try {
        if (error != null && failed != null) {
          failed.accept(unwrap(error));
        } else if (error != null) {
          completeExceptionally(unwrap(error));
        } else if (!isDone()) {
          next.accept(result);
        }
      } catch (RuntimeException | Error e) {
        completeExceptionally(e);
      }
    };
  }

  /** Waits for a stage. A failure is thrown as a synchronous call of the driver's throws it. */
  public static <T> T await(CompletionStage<T> stage) {
    return CompletableFutures.getUninterruptibly(stage);
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    Future<?> current = step;
    if (cancelled && current != null) {
      current.cancel(interrupt);
    }
    return cancelled;
  }

  /** Fails the job, and cancels the step under way. */
  public void abort(Throwable cause) {
    Future<?> current = completeExceptionally(cause) ? step : null;
    if (current != null) {
      current.cancel(false);
    }
  }

  /** The failure itself, which a chain of stages hides. */
  public static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }
}
