package io.blindsum.cli;

/** The exit statuses of {@code blindsum}. */
public final class ExitStatus {
  public static final int DONE = 0;
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;
  public static final int REJECTED_ROWS = 3;

  private ExitStatus() {}
}
