package io.blindsum.loader;

/** Hears from a load, on the thread that runs it. No message holds a value from the files. */
public interface LoadListener {
  /** Ignores everything. */
  LoadListener SILENT = new LoadListener() {};

  /** A sentence on what was detected, guessed, rejected or overwritten. */
  default void note(String message) {}

  /** Says, a few times a second, that the first {@code done} records are stored or rejected. */
  default void progress(long done, long total) {}
}
