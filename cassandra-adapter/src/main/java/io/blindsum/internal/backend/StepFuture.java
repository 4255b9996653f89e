package io.blindsum.internal.backend;

import com.datastax.oss.driver.internal.core.util.concurrent.CompletableFutures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The future of a job with several steps. Cancelling it cancels the step under way, which a chain
 * of {@code thenCompose} would not, and it fails with the error itself, unwrapped. Thread-safe.
 */
public class StepFuture<T> extends CompletableFuture<T> {
  private volatile @Nullable CompletableFuture<?> step;

  /** Waits for a step and then goes on. A failure of the step or of {@code next} ends the job. */
  public <S> void after(CompletionStage<S> stage, Consumer<S> next) {
    after(stage, next, this::completeExceptionally);
  }

  /** Waits for a step and then goes on, with {@code failed} if the step fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // every outcome reaches this future
  public <S> void after(CompletionStage<S> stage, Consumer<S> next, Consumer<Throwable> failed) {
    CompletableFuture<S> future = stage.toCompletableFuture();
    step = future;
    if (isCancelled()) {
      future.cancel(false);
    }
    future.whenComplete(
        (result, error) -> {
          try {
            if (error != null) {
              failed.accept(unwrap(error));
            } else if (!isDone()) {
              next.accept(result);
            }
          } catch (RuntimeException | Error e) {
            completeExceptionally(e);
          }
        });
  }

  /** Waits for a stage. A failure is thrown as a synchronous call of the driver's throws it. */
  public static <T> T await(CompletionStage<T> stage) {
    return CompletableFutures.getUninterruptibly(stage);
  }

  @Override
  public boolean cancel(boolean interrupt) {
    boolean cancelled = super.cancel(interrupt);
    CompletableFuture<?> current = step;
    if (cancelled && current != null) {
      current.cancel(interrupt);
    }
    return cancelled;
  }

  /** The failure itself, which a chain of stages hides. */
  public static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }
}
