package io.blindsum.loader.internal.read;

import org.jspecify.annotations.Nullable;

/** One pass over the records of a file. Not thread-safe. */
public interface Records extends AutoCloseable {
  /** The next record, valid until the next call, or null at the end. */
  @Nullable Fields next();

  @Override
  void close();
}
