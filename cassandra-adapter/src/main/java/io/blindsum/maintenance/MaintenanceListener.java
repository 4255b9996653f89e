package io.blindsum.maintenance;

/** Hears from a job, on several threads at once. No text holds a value of an encrypted column. */
public interface MaintenanceListener {
  /** A part of a scan is done. */
  default void progress(String phase, int doneParts, int parts) {}

  /** Something that the operator should know, and that does not fail the job. */
  default void note(String text) {}

  /** A row that is damaged, differs or could not be written. The text starts with its key. */
  default void problem(String text) {}
}
