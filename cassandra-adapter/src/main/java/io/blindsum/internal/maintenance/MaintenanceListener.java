package io.blindsum.internal.maintenance;

/** Hears from a job, on several threads at once. No text holds a value of an encrypted column. */
public interface MaintenanceListener {
  /** A part of a scan is done. */
  void progress(String phase, int doneParts, int parts);

  /** Something that the operator should know, and that does not fail the job. */
  void note(String text);

  /** A row that is damaged, differs or could not be written. The text starts with its key. */
  void problem(String text);
}
