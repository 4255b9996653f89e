package io.blindsum.internal.engine;

import java.util.concurrent.CompletionStage;

/** Fetches the page after one that the engine has given. Implementations are thread-safe. */
public interface Cursor {
  /** Takes the same request again, with that page's paging state. */
  <T> CompletionStage<T> execute(Request<T> next);
}
